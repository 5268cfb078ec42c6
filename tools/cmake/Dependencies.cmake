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
find_package(OpenEXR 3 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_library(IBL_EXIF_LIBRARY NAMES exif libexif REQUIRED)
find_library(IBL_WEBP_LIBRARY NAMES webp libwebp REQUIRED)
find_library(IBL_DEFLATE_LIBRARY NAMES deflate deflatestatic REQUIRED)
find_library(IBL_TINYOBJ_LIBRARY tinyobjloader REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(cxxopts REQUIRED)
find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)

# Libraries that are one header, and that not every system packages with a CMake file.
add_library(ibl_header_libraries INTERFACE)
foreach(header CL/opencl.hpp stb_image.h tinyexr.h tiny_gltf.h libdeflate.h rapidjson/reader.h tiny_obj_loader.h
        xxhash.h fast_float/fast_float.h utf8.h webp/decode.h libexif/exif-data.h)
    string(MAKE_C_IDENTIFIER "IBL_FOLDER_OF_${header}" folder)
    find_path(${folder} ${header} PATH_SUFFIXES stb utf8cpp REQUIRED)
    target_include_directories(ibl_header_libraries SYSTEM INTERFACE ${${folder}})
endforeach()
