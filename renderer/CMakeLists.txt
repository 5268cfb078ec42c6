file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ibl_render STATIC ${sources})
compile_by_folder(ibl_render)
add_library(ibl::render ALIAS ibl_render)
target_include_directories(ibl_render PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/kernels)
target_link_libraries(ibl_render
    PUBLIC fmt::fmt glm::glm nlohmann_json::nlohmann_json Threads::Threads
    PRIVATE ibl_warnings ibl_header_libraries OpenCL::OpenCL OpenEXR::OpenEXR ZLIB::ZLIB ${IBL_DEFLATE_LIBRARY}
            ${IBL_TINYOBJ_LIBRARY} ${CMAKE_DL_LIBS})
set_source_files_properties(core/version.cpp PROPERTIES COMPILE_DEFINITIONS IBL_VERSION="${PROJECT_VERSION}")

# The kernels and their tables are compiled into the library, so the program needs no files beside it.
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/kernels ${PROJECT_SOURCE_DIR}/kernels/*)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/kernels/ OUTPUT_VARIABLE embedded_paths)
set(embed_script ${PROJECT_SOURCE_DIR}/tools/cmake/Embed.cmake)
add_custom_command(OUTPUT embedded_files.cpp
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/kernels "-DFILES=${embedded}" -DOUTPUT=embedded_files.cpp
            -P ${embed_script}
    DEPENDS ${embedded_paths} ${embed_script} COMMENT "Embedding the kernels" VERBATIM)
target_sources(ibl_render PRIVATE embedded_files.cpp)
