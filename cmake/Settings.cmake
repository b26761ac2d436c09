# How passproof's own code is built. Nothing here reaches a project that has it as a sub-folder.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# A unity build is much quicker, and a project above has no reason to edit these sources.
if(NOT PROJECT_IS_TOP_LEVEL AND NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()

if(CMAKE_UNITY_BUILD)
  # A unity file names its sources in full, and an assertion's message should not.
  add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
endif()

# An unoptimised oracle is of little use, also to a project that is debugging its own passes.
if(NOT CMAKE_CXX_FLAGS MATCHES "(^| )-O")
  add_compile_options($<$<CONFIG:>:-O2>)
  if(NOT PROJECT_IS_TOP_LEVEL)
    add_compile_options("$<$<CONFIG:Debug>:-O2;-g1>")
  endif()
endif()

if(NOT PROJECT_IS_TOP_LEVEL AND NOT PASSPROOF_INSTALL AND NOT PASSPROOF_TESTS)
  set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
endif()

# The build tree is laid out as an installation is, with bin/ beside share/passproof/.
function(passproof_link_data prefix)
  file(MAKE_DIRECTORY ${prefix}/share/passproof)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/corpus ${prefix}/share/passproof/corpus SYMBOLIC)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/tests/passes/cases ${prefix}/share/passproof/pass-cases
    SYMBOLIC)
endfunction()

get_property(has_several_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(has_several_configurations)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/$<CONFIG>/bin)
  foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES)
    passproof_link_data(${PROJECT_BINARY_DIR}/${configuration})
  endforeach()
else()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  passproof_link_data(${PROJECT_BINARY_DIR})
endif()
foreach(configuration IN LISTS CMAKE_CONFIGURATION_TYPES CMAKE_BUILD_TYPE)
  string(TOUPPER ${configuration} configuration)
  unset(CMAKE_RUNTIME_OUTPUT_DIRECTORY_${configuration})
endforeach()
