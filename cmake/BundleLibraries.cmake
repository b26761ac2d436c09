# Run by CPack. It puts into the tarball each library that its programs need, but for the C and C++
# run-time libraries. A Vulkan driver or slangc may need newer ones of those, and every system has them.

if(NOT CPACK_GENERATOR STREQUAL "TGZ")
  return()
endif()

set(prefix ${CPACK_TEMPORARY_DIRECTORY})
file(GLOB programs ${prefix}/bin/*)
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc[+][+])[.]so")
# Z3 is opened at run time, so no program lists it.
file(INSTALL ${libraries} ${CPACK_PASSPROOF_Z3} DESTINATION ${prefix}/lib/passproof/runtime
  FOLLOW_SYMLINK_CHAIN)

# The licences of those, and of what is linked in, where Debian keeps them.
foreach(package libcli11-dev libdtl-dev libfmt-dev libicu-dev libpugixml-dev libz3-dev
    nlohmann-json3-dev spirv-tools)
  file(INSTALL /usr/share/doc/${package}/copyright OPTIONAL
    DESTINATION ${prefix}/share/doc/passproof/licenses/${package})
endforeach()
