find_package(Threads REQUIRED)
if(APPLE)
    # Apple's driver is its framework. A loader that a package manager installed would list no device.
    add_library(OpenCL::OpenCL INTERFACE IMPORTED)
    target_link_libraries(OpenCL::OpenCL INTERFACE "-framework OpenCL")
else()
    find_package(OpenCL REQUIRED)
    # A static loader, as vcpkg builds it, needs these.
    set_property(TARGET OpenCL::OpenCL APPEND PROPERTY INTERFACE_LINK_LIBRARIES
                 "$<$<PLATFORM_ID:Windows>:cfgmgr32;runtimeobject>")
endif()
find_package(OpenEXR 3 CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(JPEG REQUIRED)
find_package(PNG 1.6 REQUIRED)
find_package(TIFF 4.5 REQUIRED)
foreach(package assimp cxxopts draco fmt glm meshoptimizer nlohmann_json tinyobjloader)
    find_package(${package} CONFIG REQUIRED)
endforeach()

# These have no CMake package of their own.
find_package(PkgConfig REQUIRED)
pkg_check_modules(Exif REQUIRED IMPORTED_TARGET libexif)
pkg_check_modules(Expat REQUIRED IMPORTED_TARGET expat)
pkg_check_modules(Lcms REQUIRED IMPORTED_TARGET lcms2)
pkg_check_modules(Pango REQUIRED IMPORTED_TARGET pangoft2)
# Debian's CMake package of it names programs that it does not ship.
pkg_check_modules(Zip REQUIRED IMPORTED_TARGET libzip)

# What the engine links. A package's target brings what a static library needs in turn.
add_library(ibl_linked_libraries INTERFACE)
target_link_libraries(ibl_linked_libraries INTERFACE
    assimp::assimp draco::draco meshoptimizer::meshoptimizer OpenEXR::OpenEXR OpenEXR::OpenEXRCore tinyobjloader::tinyobjloader
    JPEG::JPEG PNG::PNG TIFF::TIFF ZLIB::ZLIB PkgConfig::Exif PkgConfig::Expat PkgConfig::Lcms PkgConfig::Pango
    PkgConfig::Zip ${CMAKE_DL_LIBS})

# link_package(PACKAGE MODULE TARGET): Debian 12 leaves out these CMake packages, so there pkg-config's MODULE serves.
function(link_package package module target)
    find_package(${package} CONFIG QUIET)
    if(NOT ${package}_FOUND)
        pkg_check_modules(${package} REQUIRED IMPORTED_TARGET ${module})
        set(target PkgConfig::${package})
    endif()
    target_link_libraries(ibl_linked_libraries INTERFACE ${target})
endfunction()
link_package(libdeflate libdeflate
    $<IF:$<TARGET_EXISTS:libdeflate::libdeflate_shared>,libdeflate::libdeflate_shared,libdeflate::libdeflate_static>)
link_package(WebP libwebpdemux WebP::webpdemux)

# Debian's CMake package of it names static libraries that it does not ship.
find_library(IBL_OPENSUBDIV osdCPU REQUIRED)
target_link_libraries(ibl_linked_libraries INTERFACE ${IBL_OPENSUBDIV})

# Only the program links it. Debian 12 leaves out its CMake package too.
find_package(httplib CONFIG QUIET)
if(NOT httplib_FOUND)
    pkg_check_modules(Httplib REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)
    add_library(httplib::httplib ALIAS PkgConfig::Httplib)
endif()

# Debian and Ubuntu put its package where CMake does not look, so there pkg-config serves unless a newer one is named.
find_package(OpenColorIO CONFIG QUIET)
if(NOT OpenColorIO_FOUND)
    pkg_check_modules(Ocio REQUIRED IMPORTED_TARGET GLOBAL OpenColorIO)
    add_library(OpenColorIO::OpenColorIO ALIAS PkgConfig::Ocio)
endif()

# Libraries that are only headers, or whose implementation we compile with our own options. Nothing of them is linked.
add_library(ibl_header_libraries INTERFACE)
foreach(header CL/opencl.hpp fast_float/fast_float.h opensubdiv/version.h rapidjson/reader.h stb_image.h tiny_gltf.h utf8.h xxhash.h)
    string(MAKE_C_IDENTIFIER "IBL_FOLDER_OF_${header}" folder)
    find_path(${folder} ${header} PATH_SUFFIXES stb utf8cpp REQUIRED)
    target_include_directories(ibl_header_libraries SYSTEM INTERFACE ${${folder}})
endforeach()
