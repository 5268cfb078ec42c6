# What `cpack` makes: a .tar.gz, and on Debian and its relatives a .deb.
set(CPACK_PACKAGE_NAME ibl-render)
set(CPACK_PACKAGE_VENDOR "The ibl-render authors")
set(CPACK_PACKAGE_CONTACT ${CPACK_PACKAGE_VENDOR})
set(CPACK_PACKAGE_DESCRIPTION "Lights spheres and models with an HDR environment map, on any OpenCL device.
Holds the program, example scenes and maps, and the C++ library.
Run 'ibl-render warm' once, so that no picture waits for the driver's compiler.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME ibl-render-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_GENERATOR TGZ)

if(EXISTS /etc/debian_version)
    list(APPEND CPACK_GENERATOR DEB)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
    set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
    # Any driver will do. Without one, apt takes the first, which works everywhere.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "pocl-opencl-icd | opencl-icd")
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-dejavu-core, fonts-droid-fallback") # for legends and the labels of a contact sheet
endif()

if(PROJECT_IS_TOP_LEVEL)
    include(CPack)
endif()
