find_package(Threads REQUIRED)
find_package(OpenCL REQUIRED)
find_package(OpenEXR 3 REQUIRED)
find_package(ZLIB REQUIRED)
find_library(IBL_DEFLATE_LIBRARY deflate REQUIRED)
find_library(IBL_TINYOBJ_LIBRARY tinyobjloader REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(cxxopts REQUIRED)

# Libraries that are one header, and that not every system packages with a CMake file.
add_library(ibl_header_libraries INTERFACE)
foreach(header CL/opencl.hpp stb_image.h tinyexr.h tiny_gltf.h libdeflate.h rapidjson/reader.h tiny_obj_loader.h
        xxhash.h)
    string(MAKE_C_IDENTIFIER "IBL_FOLDER_OF_${header}" folder)
    find_path(${folder} ${header} PATH_SUFFIXES stb REQUIRED)
    target_include_directories(ibl_header_libraries SYSTEM INTERFACE ${${folder}})
endforeach()
