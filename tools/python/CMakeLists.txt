# The Python package. A plain build leaves it, ready to import, in python/ of the build folder.
if(IBL_TEST_PYTHON AND NOT Python_EXECUTABLE)
    set(Python_EXECUTABLE ${IBL_TEST_PYTHON})
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

Python_add_library(ibl_python MODULE WITH_SOABI core/module.cpp)
set_target_properties(ibl_python PROPERTIES OUTPUT_NAME _core)
target_link_libraries(ibl_python PRIVATE ibl_api ibl_warnings pybind11::headers)
target_link_options(ibl_python PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
target_compile_options(ibl_python PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O1>) # compiles in half the time

if(SKBUILD)
    set_target_properties(ibl_python ibl-render PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON) # for a wheel with no libraries
    install(TARGETS ibl_python ibl-render DESTINATION ibl_render)
    return()
endif()

set(package ${PROJECT_BINARY_DIR}/python/ibl_render)
set_target_properties(ibl_python PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS ibl_render/*.py)
file(MAKE_DIRECTORY ${package})
foreach(module IN LISTS modules)
    configure_file(${module} ${package} COPYONLY)
endforeach()
add_custom_command(TARGET ibl_python POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E create_symlink ../../$<TARGET_FILE_NAME:ibl-render> ${package}/$<TARGET_FILE_NAME:ibl-render>)
