file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ibl_render STATIC ${sources})
add_library(ibl::render ALIAS ibl_render)
target_include_directories(ibl_render PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/kernels)
target_link_libraries(ibl_render
    PUBLIC fmt::fmt glm::glm nlohmann_json::nlohmann_json Threads::Threads
    PRIVATE ibl_warnings ibl_header_libraries OpenCL::OpenCL OpenEXR::OpenEXR ZLIB::ZLIB ${IBL_DEFLATE_LIBRARY})
set_source_files_properties(core/version.cpp PROPERTIES COMPILE_DEFINITIONS IBL_VERSION="${PROJECT_VERSION}")
