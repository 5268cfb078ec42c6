# A libFuzzer target for each NAME_fuzzer.cpp. They share the folders that read files, none of which uses OpenCL.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    message(FATAL_ERROR "IBL_FUZZ needs Clang 16 or later: configure a new folder with CXX=clang++")
endif()
add_compile_options(-fsanitize=fuzzer-no-link)
# A fuzzer may stand in for a function that would open the files that an input names. Its definition comes first.
add_link_options(-fsanitize=fuzzer LINKER:--allow-multiple-definition)

set(patterns core image scene model loader)
list(TRANSFORM patterns REPLACE ".+" "${PROJECT_SOURCE_DIR}/renderer/\\0/*.cpp")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
add_library(fuzzed STATIC ${sources})
compile_by_folder(fuzzed)
target_include_directories(fuzzed PUBLIC ${PROJECT_SOURCE_DIR}/renderer ${PROJECT_SOURCE_DIR}/renderer/include
                           ${PROJECT_SOURCE_DIR}/kernels)
target_compile_definitions(fuzzed PRIVATE IBL_VERSION="${PROJECT_VERSION}")
target_link_libraries(fuzzed
    PUBLIC fmt::fmt glm::glm nlohmann_json::nlohmann_json Threads::Threads ibl_warnings ibl_header_libraries
    PRIVATE ibl_linked_libraries)

file(GLOB fuzzers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_fuzzer.cpp)
foreach(source IN LISTS fuzzers)
    string(REPLACE _fuzzer.cpp "" name ${source})
    add_executable(fuzz-${name} ${source})
    target_link_libraries(fuzz-${name} PRIVATE fuzzed)
endforeach()
