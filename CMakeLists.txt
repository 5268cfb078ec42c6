cmake_minimum_required(VERSION 3.22)
project(IblRender VERSION 0.1.0 DESCRIPTION "An OpenCL ray tracer for image-based lighting" LANGUAGES C CXX)

option(IBL_BUILD_TESTS "Build the tests" ON)
option(IBL_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(tools/cmake/Warnings.cmake)
include(tools/cmake/Dependencies.cmake)

add_subdirectory(renderer)
add_subdirectory(tools)
if(IBL_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
