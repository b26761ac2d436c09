# What `cmake --install` and CPack write. passproof finds its helpers and its data from its own
# path, so bin/ and share/ are fixed, and the whole can be moved.

include(CMakePackageConfigHelpers)
set(libraries lib/passproof)
set(package lib/cmake/passproof)

get_property(exports GLOBAL PROPERTY PASSPROOF_EXPORTS)
add_custom_target(installable)
add_dependencies(installable ${exports})
install(TARGETS ${exports} EXPORT passproof
  RUNTIME DESTINATION bin ARCHIVE DESTINATION ${libraries} OBJECTS DESTINATION ${libraries})

# The programs that passproof runs are those that it is built with.
get_property(helpers TARGET passproof PROPERTY MANUALLY_ADDED_DEPENDENCIES)
list(APPEND helpers ${PASSPROOF_RUNNERS})
list(REMOVE_DUPLICATES helpers)
list(REMOVE_ITEM helpers passproof-targets)
install(TARGETS ${helpers} RUNTIME DESTINATION bin LIBRARY DESTINATION bin)
# The tarball's libraries come first. Others outside the system's folders stay where this build found
# them.
set_target_properties(passproof ${helpers} PROPERTIES
  INSTALL_RPATH "$ORIGIN/../${libraries}/runtime" INSTALL_RPATH_USE_LINK_PATH ON)
# Unlike a RUNPATH, an RPATH also serves the libraries that those libraries need.
set_property(TARGET passproof ${helpers} APPEND PROPERTY LINK_OPTIONS LINKER:--disable-new-dtags)

# Installs what `passproof ARGN` prints.
function(passproof_install_printed folder name)
  set(printed ${PROJECT_BINARY_DIR}/reference/${folder}/${name})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/reference/${folder})
  list(JOIN ARGN " " arguments)
  install(CODE "execute_process(COMMAND [[$<TARGET_FILE:passproof>]] ${arguments}
    OUTPUT_FILE [[${printed}]] COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${printed} DESTINATION share/${folder})
endfunction()

passproof_install_printed(man/man1 passproof.1 man)
passproof_install_printed(bash-completion/completions passproof completion bash)
passproof_install_printed(zsh/vendor-completions _passproof completion zsh)
passproof_install_printed(fish/vendor_completions.d passproof.fish completion fish)

foreach(header IN LISTS PASSPROOF_PUBLIC_HEADERS)
  passproof_public_folder(${header} folder)
  install(FILES ${header} DESTINATION include/${folder})
endforeach()

install(EXPORT passproof NAMESPACE passproof:: FILE passproofTargets.cmake DESTINATION ${package})
write_basic_package_version_file(passproofConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/passproofConfigVersion.cmake DESTINATION ${package})
install(DIRECTORY cmake/package/ DESTINATION ${package})

# The planted faults are patches to the source tree.
install(DIRECTORY corpus DESTINATION share/passproof PATTERN faults EXCLUDE)
install(DIRECTORY tests/passes/cases/ DESTINATION share/passproof/pass-cases)
install(DIRECTORY docs examples DESTINATION share/doc/passproof PATTERN build EXCLUDE)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/passproof)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_VERSION ${PROJECT_VERSION})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME passproof-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_VENDOR "The passproof project")
set(CPACK_PACKAGE_CONTACT "The passproof project" CACHE STRING "Who maintains the package")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "finds the compiler pass that changes a program's meaning")
set(CPACK_PACKAGE_DESCRIPTION "\
passproof generates programs, runs compiler passes on them, and compares each
program before and after each pass with an interpreter and Z3. It checks
spirv-opt, slangc, any other program that rewrites SPIR-V, and passes that are
built with its CMake package.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)

set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/BundleLibraries.cmake)
if(PASSPROOF_Z3_LIBRARY MATCHES "\\.so")
  file(REAL_PATH ${PASSPROOF_Z3_LIBRARY} CPACK_PASSPROOF_Z3)
endif()

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Z3 is opened at run time, where dpkg-shlibdeps does not see it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libz3-4)
# What find_package(passproof) needs.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "cmake (>= 3.25), libfmt-dev, libicu-dev, libpugixml-dev, libz3-dev, spirv-tools")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "afl++, libgmock-dev, libvulkan1, mesa-vulkan-drivers")
if(PASSPROOF_LIBFUZZER)
  # Crashes are told apart by their stacks, which takes llvm-symbolizer.
  string(REGEX MATCH "^[0-9]+" llvm ${CMAKE_CXX_COMPILER_VERSION})
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", llvm-${llvm}")
  string(APPEND CPACK_DEBIAN_PACKAGE_SUGGESTS ", clang-${llvm}, libclang-rt-${llvm}-dev")
endif()
include(CPack)
