# What `cmake --install` puts where.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS ibl-render ibl_render EXPORT IblRender INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY renderer/include/ibl TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/IblRender)
install(EXPORT IblRender NAMESPACE ibl:: FILE IblRenderConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(IblRenderConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/IblRenderConfigVersion.cmake DESTINATION ${package_folder})

# Side by side as in the checkout, since the scenes name their maps by relative paths.
install(DIRECTORY scenes assets DESTINATION ${CMAKE_INSTALL_DATADIR}/ibl-render)

set(manual_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/ibl-render)
install(DIRECTORY docs DESTINATION ${manual_folder})
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${manual_folder})
install(FILES LICENSE DESTINATION ${manual_folder} RENAME copyright)

# install_generated(KIND FILE FOLDER): the program writes it from its own table of options.
function(install_generated kind file folder)
    set(generated ${PROJECT_BINARY_DIR}/generated/${file})
    add_custom_command(OUTPUT ${generated}
        COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/generated
        COMMAND ibl-render --generate ${kind} > ${generated}
        DEPENDS ibl-render VERBATIM)
    add_custom_target(generate-${kind} ALL DEPENDS ${generated})
    install(FILES ${generated} DESTINATION ${folder})
endfunction()

if(UNIX AND NOT CMAKE_CROSSCOMPILING)
    install_generated(man ibl-render.1 ${CMAKE_INSTALL_MANDIR}/man1)
    install_generated(bash ibl-render ${CMAKE_INSTALL_DATAROOTDIR}/bash-completion/completions)
    install_generated(zsh _ibl-render ${CMAKE_INSTALL_DATAROOTDIR}/zsh/site-functions)
    # Under /usr, Debian's zsh looks only here.
    install(FILES ${PROJECT_BINARY_DIR}/generated/_ibl-render
            DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/zsh/vendor-completions)
endif()
