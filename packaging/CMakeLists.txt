# What is installed beside the executable, and the packages that CPack makes of it.
include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_DATADIR}/cmake/buildprobe")
configure_package_config_file(buildprobeConfig.cmake.in buildprobeConfig.cmake INSTALL_DESTINATION "${package_folder}"
                              PATH_VARS CMAKE_INSTALL_BINDIR)
# It is a tool for the builder, so it suits a project for any target.
write_basic_package_version_file(buildprobeConfigVersion.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

install(TARGETS buildprobe)
install(FILES BuildprobeRun.cmake "${CMAKE_CURRENT_BINARY_DIR}/buildprobeConfig.cmake"
              "${CMAKE_CURRENT_BINARY_DIR}/buildprobeConfigVersion.cmake" DESTINATION "${package_folder}")
install(FILES buildprobe.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES completion.bash DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" RENAME buildprobe)
install(FILES completion.zsh DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/site-functions" RENAME _buildprobe)
install(FILES completion.fish DESTINATION "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d" RENAME buildprobe.fish)
install(FILES buildprobe.schema.json DESTINATION "${CMAKE_INSTALL_DATADIR}/buildprobe")
install(DIRECTORY ../probes/include/ TYPE INCLUDE)
install(DIRECTORY ../docs/ TYPE DOC)

# For the wheel, which scripts/package makes.
configure_file(wheel-metadata.in wheel-metadata @ONLY)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_CONTACT "buildprobe" CACHE STRING "The maintainer that the .deb names")
set(CPACK_PACKAGE_FILE_NAME "buildprobe-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_DESCRIPTION "It compiles and runs small programs with the target toolchain, and resolves the
results into the options and backends that a build should enable.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, pkgconf, qemu-user")
# With a shared Boost, as conda-forge has it, a .deb would depend on files that no package holds.
if(EXISTS /etc/debian_version AND Boost_USE_STATIC_LIBS AND NOT CMAKE_CROSSCOMPILING)
  list(APPEND CPACK_GENERATOR DEB)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
include(CPack)
