file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(ibl-render ${cli_sources})
target_include_directories(ibl-render PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ibl-render PRIVATE ibl_render ibl_warnings cxxopts::cxxopts)

add_executable(make-energy-tables EXCLUDE_FROM_ALL make_energy_tables.cpp)
target_link_libraries(make-energy-tables PRIVATE ibl_render ibl_warnings)
