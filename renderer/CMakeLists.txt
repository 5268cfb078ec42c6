# All that the program, the tests and the public library share. It is never installed.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB api_sources CONFIGURE_DEPENDS api/*.cpp)
list(REMOVE_ITEM sources ${api_sources} ${CMAKE_CURRENT_SOURCE_DIR}/post/ocio_view.cpp)
add_library(ibl_engine STATIC ${sources})
compile_by_folder(ibl_engine)
target_include_directories(ibl_engine PUBLIC . include ${PROJECT_SOURCE_DIR}/kernels)
target_link_libraries(ibl_engine
    PUBLIC fmt::fmt glm::glm nlohmann_json::nlohmann_json Threads::Threads ibl_header_libraries
    PRIVATE ibl_warnings OpenCL::OpenCL ibl_linked_libraries)
set_source_files_properties(core/version.cpp PROPERTIES COMPILE_DEFINITIONS IBL_VERSION="${PROJECT_VERSION}")
# Neither changes a result. Without them a loop with a root or a choice is not vectorised.
if(NOT MSVC)
    set_source_files_properties(compare/flip/flip.cpp PROPERTIES
        COMPILE_OPTIONS "$<$<CONFIG:Release,RelWithDebInfo>:-fno-math-errno;-fno-trapping-math>")
endif()

# A newer OpenColorIO often lies among other versions of our libraries, whose headers no other file must see.
add_library(ibl_ocio OBJECT post/ocio_view.cpp)
target_include_directories(ibl_ocio PRIVATE . include ${PROJECT_SOURCE_DIR}/kernels)
target_link_libraries(ibl_ocio PRIVATE ibl_warnings fmt::fmt glm::glm OpenColorIO::OpenColorIO)
target_sources(ibl_engine PRIVATE $<TARGET_OBJECTS:ibl_ocio>)
target_link_libraries(ibl_engine INTERFACE $<LINK_ONLY:OpenColorIO::OpenColorIO>)

# The kernels and their tables are compiled into the library, so the program needs no files beside it.
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/kernels ${PROJECT_SOURCE_DIR}/kernels/*)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/kernels/ OUTPUT_VARIABLE embedded_paths)
set(embed_script ${PROJECT_SOURCE_DIR}/tools/cmake/Embed.cmake)
add_custom_command(OUTPUT embedded_files.cpp
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/kernels "-DFILES=${embedded}" -DOUTPUT=embedded_files.cpp
            -DHEADER=device/kernel_source.hpp -DFUNCTION=ibl::embedded_files -P ${embed_script}
    DEPENDS ${embedded_paths} ${embed_script} COMMENT "Embedding the kernels" VERBATIM)
add_custom_command(OUTPUT embedded_assets.cpp
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/assets -DFILES=materials.json -DOUTPUT=embedded_assets.cpp
            -DHEADER=scene/material_library.hpp -DFUNCTION=ibl::embedded_assets -P ${embed_script}
    DEPENDS ${PROJECT_SOURCE_DIR}/assets/materials.json ${embed_script} COMMENT "Embedding the materials" VERBATIM)
target_sources(ibl_engine PRIVATE embedded_files.cpp embedded_assets.cpp)

# The public interface. The program links these very objects, and so needs no library of ours beside it.
add_library(ibl_api OBJECT ${api_sources})
compile_by_folder(ibl_api)
target_compile_definitions(ibl_api PRIVATE IBL_BUILDING_LIBRARY)
target_link_libraries(ibl_api PUBLIC ibl_engine PRIVATE ibl_warnings)

# The public library. It is shared, so that its users need none of our dependencies' headers.
add_library(ibl_render SHARED)
add_library(ibl::render ALIAS ibl_render)
set_target_properties(ibl_render PROPERTIES
    OUTPUT_NAME ibl-render EXPORT_NAME render VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
    PDB_NAME ibl-render-library)
target_include_directories(ibl_render PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(ibl_render PUBLIC cxx_std_20)
target_link_libraries(ibl_render PRIVATE ibl_api ibl_warnings)
# A host program may have its own stb_image or tinygltf, which must not take the place of ours.
target_link_options(ibl_render PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
