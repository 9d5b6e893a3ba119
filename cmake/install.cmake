# What `cmake --install` puts where. No file names the prefix, so the installed tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/goldframe)
set(data_dir ${CMAKE_INSTALL_DATADIR}/goldframe)
set(doc_dir ${CMAKE_INSTALL_DATADIR}/doc/goldframe)

install(TARGETS goldframe_cli EXPORT goldframe-program)
if(TARGET goldframe_play)
    install(TARGETS goldframe_play)
endif()
install(TARGETS goldframe_shared EXPORT goldframe-library INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY harness/include/goldframe TYPE INCLUDE)

install(EXPORT goldframe-program NAMESPACE goldframe:: DESTINATION ${package_dir})
install(EXPORT goldframe-library NAMESPACE goldframe:: DESTINATION ${package_dir})
# A project for a console has pointers of another size.
write_basic_package_version_file(goldframe-config-version.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/goldframe-config-version.cmake DESTINATION ${package_dir})
install(DIRECTORY cmake/package/ DESTINATION ${package_dir})
file(RELATIVE_PATH from_lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/goldframe.pc.in goldframe.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/goldframe.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The rendering libraries, as sources for a game's own compiler, and the host programs that convert their art.
install(DIRECTORY src DESTINATION ${data_dir} PATTERN compile_flags.txt EXCLUDE PATTERN .clang-tidy EXCLUDE)
if(NOT GOLDFRAME_ROMS)
    add_subdirectory(roms/megadrive/png_to_map)
    add_subdirectory(roms/msx2/converter)
endif()
install(FILES LICENSE DESTINATION ${data_dir}/src)
install(TARGETS png_to_map msx2_art DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/goldframe)

install(FILES harness/script/bindings/goldframe.d.lua DESTINATION ${data_dir}/lua)
install(FILES ${GF_MANUAL_DIR}/goldframe.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${GF_MANUAL_DIR}/goldframe.bash RENAME goldframe
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${GF_MANUAL_DIR}/_goldframe DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)

# The manual keeps the checkout's layout, with the goldens that it shows, so that its links hold.
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${doc_dir})
install(DIRECTORY docs examples DESTINATION ${doc_dir} PATTERN build EXCLUDE PATTERN goldframe-out EXCLUDE)
file(GLOB pages CONFIGURE_DEPENDS README.md docs/*.md)
foreach(page IN LISTS pages)
    file(READ ${page} text)
    string(REGEX MATCHALL "[(/]golden/[^) \n]*\\.png" pictures "${text}")
    foreach(link IN LISTS pictures)
        string(SUBSTRING ${link} 1 -1 link)
        string(REPLACE "%20" " " picture ${link})
        cmake_path(GET picture PARENT_PATH folder)
        install(FILES ${picture} DESTINATION ${doc_dir}/${folder} OPTIONAL)
    endforeach()
endforeach()
