# With PASSPROOF_SANITIZE, each library has a twin, NAME_sanitized, built with AddressSanitizer and
# UndefinedBehaviorSanitizer. A twin is compiled only when something that links it is.

passproof_sanitizer_flags()

if(PASSPROOF_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  set(PASSPROOF_LIBFUZZER ON)
endif()

# Sets `result` to the libraries that follow, with its twin in place of each that has one.
function(passproof_sanitized_names result)
  set(names "")
  foreach(library IN LISTS ARGN)
    if(TARGET ${library}_sanitized)
      string(APPEND library _sanitized)
    endif()
    list(APPEND names ${library})
  endforeach()
  set(${result} ${names} PARENT_SCOPE)
endfunction()

function(passproof_sanitized_twin target)
  set(twin ${target}_sanitized)
  add_library(${twin} STATIC EXCLUDE_FROM_ALL)
  foreach(property SOURCES UNITY_BUILD_MODE INCLUDE_DIRECTORIES INTERFACE_INCLUDE_DIRECTORIES
          COMPILE_DEFINITIONS INTERFACE_COMPILE_DEFINITIONS COMPILE_OPTIONS)
    get_property(value TARGET ${target} PROPERTY ${property})
    set_property(TARGET ${twin} PROPERTY ${property} ${value})
  endforeach()
  get_property(libraries TARGET ${target} PROPERTY LINK_LIBRARIES)
  passproof_sanitized_names(libraries ${libraries})
  target_link_libraries(${twin} PUBLIC ${libraries})
  target_compile_options(${twin} PRIVATE
    ${PASSPROOF_SANITIZER_FLAGS} ${PASSPROOF_SANITIZER_CODE_FLAGS})
  target_link_options(${twin} INTERFACE ${PASSPROOF_SANITIZER_FLAGS})
  # The twins that a worker links. Only tests link the others.
  if(target MATCHES "^passproof_(ir|passes|worker)$")
    passproof_compiler_name(compiler)
    set_target_properties(${twin} PROPERTIES
      PASSPROOF_COMPILER ${compiler} EXPORT_PROPERTIES PASSPROOF_COMPILER)
    passproof_export_internal(${twin})
  endif()
  # Only the code under test gives coverage. The worker links the same objects, and ignores it.
  if(PASSPROOF_LIBFUZZER AND target STREQUAL "passproof_passes")
    target_compile_options(${twin} PRIVATE -fsanitize=fuzzer-no-link)
  elseif(PASSPROOF_LIBFUZZER)
    # Moving frames to the heap costs a worker a sixth of its time, mostly in the verifier and the
    # printer. The passes keep that check.
    target_compile_options(${twin} PRIVATE -fsanitize-address-use-after-return=never)
  endif()
endfunction()
