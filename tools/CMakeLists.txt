file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(ibl-render ${cli_sources})
compile_by_folder(ibl-render)
target_include_directories(ibl-render PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ibl-render PRIVATE ibl_api ibl_warnings cxxopts::cxxopts httplib::httplib)

# The viewer's page is compiled into the program.
set(page ${CMAKE_CURRENT_SOURCE_DIR}/viewer)
set(embed_script ${CMAKE_CURRENT_SOURCE_DIR}/cmake/Embed.cmake)
file(GLOB page_files CONFIGURE_DEPENDS RELATIVE ${page} ${page}/*.html ${page}/*.css ${page}/*.js ${page}/*.svg)
list(TRANSFORM page_files PREPEND ${page}/ OUTPUT_VARIABLE page_paths)
add_custom_command(OUTPUT page_files.cpp
    COMMAND ${CMAKE_COMMAND} -DROOT=${page} "-DFILES=${page_files}" -DOUTPUT=page_files.cpp
            -DHEADER=cli/view_server.hpp -DFUNCTION=ibl::cli::page_files -P ${embed_script}
    DEPENDS ${page_paths} ${embed_script} COMMENT "Embedding the viewer's page" VERBATIM)
target_sources(ibl-render PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp)

# On Windows those objects give the program an import library, which must not take the name of the real one.
set_target_properties(ibl-render PROPERTIES ARCHIVE_OUTPUT_NAME ibl-render-program)

add_executable(make-energy-tables EXCLUDE_FROM_ALL make_energy_tables.cpp)
target_link_libraries(make-energy-tables PRIVATE ibl_engine ibl_warnings)

add_executable(write-schema EXCLUDE_FROM_ALL write_schema.cpp)
target_link_libraries(write-schema PRIVATE ibl_engine ibl_warnings)
add_custom_target(update-schema COMMAND write-schema ${PROJECT_SOURCE_DIR}/scenes/scene.schema.json)

if(UNIX)
    add_executable(check-nvidia EXCLUDE_FROM_ALL check_nvidia.cpp)
    target_link_libraries(check-nvidia PRIVATE ibl_engine ibl_warnings)
endif()

# For the compute suite of tools/bench.
find_library(IBL_CLBLAST_LIBRARY clblast)
find_path(IBL_CLBLAST_FOLDER clblast_c.h)
if(IBL_CLBLAST_LIBRARY AND IBL_CLBLAST_FOLDER)
    add_executable(bench-compute EXCLUDE_FROM_ALL bench_compute.cpp)
    target_include_directories(bench-compute SYSTEM PRIVATE ${IBL_CLBLAST_FOLDER})
    target_link_libraries(bench-compute PRIVATE ibl_engine ibl_warnings OpenCL::OpenCL
                          ${IBL_CLBLAST_LIBRARY})
endif()
