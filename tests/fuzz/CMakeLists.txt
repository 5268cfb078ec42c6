# libFuzzer targets for the parsers that are our own. Each has only the sources it needs, so none links OpenCL.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    message(FATAL_ERROR "IBL_FUZZ needs Clang 16 or later: configure a new folder with CXX=clang++")
endif()
add_compile_options(-fsanitize=fuzzer-no-link)
add_link_options(-fsanitize=fuzzer)

# add_fuzzed_library(NAME PATTERN...) takes patterns of files in renderer/.
function(add_fuzzed_library name)
    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/renderer/)
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
    add_library(${name} STATIC ${sources})
    target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/renderer ${PROJECT_SOURCE_DIR}/renderer/include)
    target_link_libraries(${name} PUBLIC fmt::fmt glm::glm Threads::Threads ibl_warnings ibl_header_libraries)
endfunction()

add_fuzzed_library(fuzzed_core core/bulk_vector.cpp core/files.cpp core/hash.cpp core/parallel.cpp core/platform.cpp
                   core/text.cpp core/wording.cpp)
add_fuzzed_library(fuzzed_image image/image_source.cpp image/pfm.cpp image/primaries.cpp image/radiance_reader.cpp)
add_fuzzed_library(fuzzed_loader loader/*.cpp)
add_fuzzed_library(fuzzed_ply model/ply_*.cpp model/polygon.cpp)

foreach(format pfm radiance)
    add_executable(fuzz-${format} ${format}_fuzzer.cpp)
    target_link_libraries(fuzz-${format} PRIVATE fuzzed_image fuzzed_core)
endforeach()
add_executable(fuzz-scene scene_fuzzer.cpp)
target_link_libraries(fuzz-scene PRIVATE fuzzed_loader fuzzed_core)
add_executable(fuzz-ply ply_fuzzer.cpp)
target_link_libraries(fuzz-ply PRIVATE fuzzed_ply fuzzed_core)
