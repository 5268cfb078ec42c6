# The tests that drive the built program from Python: those in cli/, install/, python/ and oclgrind/, and the checks in ../shared.

# Debian's modules are installed for /usr/bin/python3, which need not be the first Python on the PATH.
if(NOT IBL_TEST_PYTHON)
    find_program(IBL_FIRST_PYTHON NAMES python3 python)
    foreach(python /usr/bin/python3 ${IBL_FIRST_PYTHON})
        execute_process(COMMAND ${python} -c "import numpy, OpenImageIO" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
        if(status EQUAL 0)
            set(IBL_TEST_PYTHON ${python} CACHE FILEPATH "A Python with NumPy and OpenImageIO" FORCE)
            break()
        endif()
    endforeach()
endif()
if(NOT IBL_TEST_PYTHON)
    message(FATAL_ERROR "The tests need a Python with NumPy and OpenImageIO. Name one with -DIBL_TEST_PYTHON=FILE, "
                        "or leave the tests out with -DIBL_BUILD_TESTS=OFF.")
endif()

set(program $<TARGET_FILE:ibl-render>)

# add_python_test(NAME ARGUMENT...)
function(add_python_test name)
    add_test(NAME ${name} COMMAND ${IBL_TEST_PYTHON} -B ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "IBL_RENDER=${program};IBL_CACHE_DIR=${PROJECT_BINARY_DIR}/cache"
                                            FIXTURES_REQUIRED kernels)
endfunction()

# The general kernels, which most tests take, are built before any of them starts.
add_test(NAME warm COMMAND ${program} warm)
set_tests_properties(warm PROPERTIES ENVIRONMENT IBL_CACHE_DIR=${PROJECT_BINARY_DIR}/cache FIXTURES_SETUP kernels)

# add_unittest(NAME FOLDER ARGUMENT...): ctest shows it as skipped if one of its tests was skipped and none failed.
function(add_unittest name folder)
    add_python_test(${name} -m unittest discover --verbose --start-directory ${CMAKE_CURRENT_LIST_DIR}/${folder} ${ARGN})
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "\nOK \\(skipped=")
endfunction()

# add_skipped_test(NAME NEED) stands for a test that cannot run here, so that ctest's summary names it.
function(add_skipped_test name need)
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "skipped: this test needs ${need}")
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "skipped")
endfunction()

file(GLOB scripts CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/cli/test_*.py)
foreach(script ${scripts})
    cmake_path(GET script FILENAME file)
    string(REGEX REPLACE "^test_(.*)\\.py$" "cli.\\1" name ${file})
    add_unittest(${name} cli --pattern ${file})
endforeach()

# A sanitized library cannot be linked into a plain program.
if(NOT IBL_SANITIZE)
    add_unittest(install install)
    set_property(TEST install APPEND PROPERTY ENVIRONMENT IBL_BUILD=${PROJECT_BINARY_DIR} CXX=${CMAKE_CXX_COMPILER})
    add_python_test(python -m pytest -q -rfEs -p no:cacheprovider ${CMAKE_CURRENT_LIST_DIR}/python)
    set_property(TEST python APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
    # pytest's last line counts failures before passes, and errors last.
    set_tests_properties(python PROPERTIES SKIP_REGULAR_EXPRESSION "\n[0-9]+ passed, [0-9]+ skipped(, [0-9]+ warnings?)? in ")
else()
    add_skipped_test(install "a build without sanitizers")
    add_skipped_test(python "a build without sanitizers")
endif()

find_program(IBL_OCLGRIND oclgrind)
if(IBL_OCLGRIND)
    add_unittest(oclgrind oclgrind)
    set_property(TEST oclgrind APPEND PROPERTY ENVIRONMENT IBL_KERNEL_TESTS=$<TARGET_FILE:kernel_tests>)
else()
    add_skipped_test(oclgrind oclgrind)
endif()

# add_shared_check(NAME FOLDER OPTION...) runs ../shared/FOLDER/check, which lies outside the project.
function(add_shared_check name folder)
    cmake_path(SET check NORMALIZE ${PROJECT_SOURCE_DIR}/../shared/${folder}/check)
    if(EXISTS ${check})
        add_python_test(shared.${name} ${check} ${program} ${ARGN})
    else()
        add_skipped_test(shared.${name} ../shared/${folder})
    endif()
endfunction()

# The forms that devices choose by themselves. tests/analytic renders with all six.
set(lane_counts 1 8 16)
set(map_storages image buffer buffer)
foreach(lanes texture IN ZIP_LISTS lane_counts map_storages)
    add_shared_check(cases.${lanes}.${texture} cases --lanes ${lanes} --texture ${texture})
    # They start first, so that no core waits for them at the end.
    set_property(TEST shared.cases.${lanes}.${texture} PROPERTY COST 1)
endforeach()
add_shared_check(materials cases --cases ${PROJECT_SOURCE_DIR}/../shared/materials)
add_shared_check(studio cases --cases ${PROJECT_SOURCE_DIR}/../shared/looks --groups studio)
foreach(lanes IN LISTS lane_counts)
    add_shared_check(scatter.${lanes} cases --cases ${PROJECT_SOURCE_DIR}/../shared/looks --groups scatter --lanes ${lanes})
endforeach()
add_shared_check(scenes scenes)
add_shared_check(map-files map-files)
add_shared_check(sun sun)
add_shared_check(files files)
add_shared_check(faults faults)
add_shared_check(engine engine)

# Some of its cases need other renderers' published pictures, which may not be passed on. The rest always run.
add_shared_check(khronos khronos)
if(EXISTS ${PROJECT_SOURCE_DIR}/../shared/khronos/references)
    set_property(TEST shared.khronos APPEND PROPERTY SKIP_REGULAR_EXPRESSION "their references\n[0-9]+ passed, 0 failed")
else()
    add_skipped_test(shared.khronos.references "the published pictures in ../shared/khronos/references")
endif()

# The examples are guarded as users guard theirs: by goldens, here made with another seed.
set(golden_batch ${program} batch ${PROJECT_SOURCE_DIR}/scenes -o golden-renders --size 128x72 --samples 64 --half
                 --golden ${CMAKE_CURRENT_LIST_DIR}/golden)
add_test(NAME golden COMMAND ${golden_batch} --seed 1 --report golden-renders/report.html)
set_tests_properties(golden PROPERTIES ENVIRONMENT IBL_CACHE_DIR=${PROJECT_BINARY_DIR}/cache)
add_custom_target(update-goldens COMMAND ${golden_batch} --update-golden)

# For `tools/test --all`: repeats at other widths, tests through other programs, and those that build many kernels.
set(long_tests caustics_promises compare_caustics farm feature_pairs guiding punctual real_time_guide report volume_caustics watch)
list(TRANSFORM long_tests PREPEND cli.)
set_tests_properties(shared.cases.1.image shared.cases.8.buffer shared.scatter.1 shared.scatter.8 shared.khronos shared.faults
                     shared.sun shared.engine oclgrind ${long_tests} PROPERTIES LABELS long)

# For `tools/test --sanitize-host`: the tests that spend their time in host code, and the programs that they run.
set(host_tests batch compare compare_flip compare_folders gltf_forms hashes inspect map_files maps
    models outputs parts profiles stored usage)
list(TRANSFORM host_tests PREPEND cli.)
set_tests_properties(unit library library.denoiser ${host_tests} PROPERTIES LABELS host)
add_custom_target(host-test-programs)
add_dependencies(host-test-programs ibl-render unit_tests library_tests)
