find_package(doctest REQUIRED)
find_library(IBL_TINYEXR tinyexr REQUIRED)

add_library(test_main OBJECT support/main.cpp)
target_link_libraries(test_main PRIVATE doctest::doctest)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
list(FILTER support EXCLUDE REGEX "/main.cpp$")
add_library(test_support STATIC ${support} $<TARGET_OBJECTS:test_main>)
compile_by_folder(test_support)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC ibl_engine ibl_warnings doctest::doctest)
target_compile_definitions(test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
set_source_files_properties(support/paths.cpp PROPERTIES COMPILE_DEFINITIONS IBL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# One program for each folder of C++ tests.
foreach(suite unit kernel analytic)
    file(GLOB sources CONFIGURE_DEPENDS ${suite}/*.cpp)
    add_executable(${suite}_tests ${sources})
    compile_by_folder(${suite}_tests)
    target_compile_options(${suite}_tests PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O1>) # compiles in half the time
    target_link_libraries(${suite}_tests PRIVATE test_support)
    add_test(NAME ${suite} COMMAND ${suite}_tests)
    set_tests_properties(${suite} PROPERTIES ENVIRONMENT IBL_CACHE_DIR=${PROJECT_BINARY_DIR}/cache)
endforeach()
target_link_libraries(unit_tests PRIVATE OpenEXR::OpenEXR ${IBL_TINYEXR} ZLIB::ZLIB) # they make and check image files
target_link_libraries(unit_tests PRIVATE draco::draco meshoptimizer::meshoptimizer) # and compress models

# These see only the public headers and the shared library, as its users do.
add_executable(library_tests library/library_test.cpp library/jobs_test.cpp library/folders_test.cpp
               $<TARGET_OBJECTS:test_main>)
target_link_libraries(library_tests PRIVATE ibl::render ibl_warnings doctest::doctest)
target_compile_options(library_tests PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)
target_compile_definitions(library_tests PRIVATE IBL_PROGRAM="$<TARGET_FILE:ibl-render>")
add_dependencies(library_tests ibl-render)
add_test(NAME library COMMAND library_tests --test-suite-exclude=denoiser)
add_test(NAME library.denoiser COMMAND library_tests --test-suite=denoiser)
set_tests_properties(library.denoiser PROPERTIES SKIP_REGULAR_EXPRESSION "skipped: this test needs")
set_tests_properties(library library.denoiser PROPERTIES ENVIRONMENT IBL_CACHE_DIR=${PROJECT_BINARY_DIR}/cache)

include(scripts.cmake)
