file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(ibl-render ${cli_sources})
compile_by_folder(ibl-render)
target_include_directories(ibl-render PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ibl-render PRIVATE ibl_api ibl_warnings cxxopts::cxxopts)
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
