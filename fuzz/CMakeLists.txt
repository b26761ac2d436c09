# The layers, from the bottom up. Each sees only the headers of those before it.

# Makes the library passproof_NAME from the folder NAME, on top of the layer made before it. Later
# layers see none of its sub-folders if it is SEALED, but for those named there.
#
# Sources under worker/, protocol/, helper/, linked/ or engine/ run passes, or are programs of their
# own, and so are built apart.
function(passproof_fuzz_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" SEALED)
  set(folder ${CMAKE_CURRENT_SOURCE_DIR}/${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${folder} ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "(^|/)(worker|protocol|helper|linked|engine)/")
  list(TRANSFORM sources PREPEND ${folder}/)
  passproof_library(${name} ${below} SOURCES ${sources})

  set(roots ${PROJECT_BINARY_DIR}/include/fuzz-${name})
  passproof_include_root(${roots}/whole fuzz ${folder})
  target_include_directories(passproof_${name} PRIVATE ${roots}/whole)
  if("SEALED" IN_LIST ARGN)
    file(GLOB open CONFIGURE_DEPENDS ${name}/*.h ${name}/*.def)
    list(TRANSFORM arg_SEALED PREPEND ${folder}/)
    passproof_include_root(${roots}/open fuzz/${name} ${open} ${arg_SEALED})
    target_include_directories(passproof_${name} INTERFACE $<BUILD_INTERFACE:${roots}/open>)
  else()
    target_include_directories(passproof_${name} INTERFACE $<BUILD_INTERFACE:${roots}/whole>)
  endif()
  set(below passproof_${name} PARENT_SCOPE)
  set(layers ${layers} passproof_${name} PARENT_SCOPE)
endfunction()

set(below passproof_oracle)
set(layers "")
passproof_fuzz_layer(support)
passproof_fuzz_layer(generator)
passproof_fuzz_layer(languages SEALED shape spirv)
passproof_fuzz_layer(compilers SEALED)
passproof_fuzz_layer(check)
passproof_fuzz_layer(reduce)
passproof_fuzz_layer(findings)
passproof_fuzz_layer(report)
passproof_fuzz_layer(campaign)
set(PASSPROOF_FUZZ_LAYERS ${layers} PARENT_SCOPE)

# An include by a relative path would get around the include folders.
list(TRANSFORM layers REPLACE "^passproof_(.*)" "${CMAKE_CURRENT_SOURCE_DIR}/\\1"
  OUTPUT_VARIABLE folders)
file(GLOB_RECURSE all CONFIGURE_DEPENDS *.h *.cpp)
add_custom_command(OUTPUT includes-checked DEPENDS ${all} VERBATIM
  COMMAND sh -c [[! grep -rnE '^#include .*\.\./' "$@"]] sh ${folders}
  COMMAND ${CMAKE_COMMAND} -E touch includes-checked
  COMMENT "Checking that no include has a relative path")
add_custom_target(passproof_includes DEPENDS includes-checked)
add_dependencies(passproof_support passproof_includes)

target_link_libraries(passproof_support PRIVATE ICU::uc)
target_link_libraries(passproof_report PRIVATE pugixml::pugixml)
target_include_directories(passproof_report SYSTEM BEFORE PRIVATE ${PASSPROOF_MENDED_HEADERS})
target_include_directories(passproof_languages SYSTEM BEFORE PRIVATE ${PASSPROOF_MENDED_HEADERS})
target_link_libraries(passproof_compilers PRIVATE passproof_protocol)
target_include_directories(passproof_compilers PRIVATE ${PROJECT_BINARY_DIR}/include/fuzz-languages/whole)
target_compile_definitions(passproof_compilers PRIVATE
  PASSPROOF_SPIRV_INSTRUMENTATION="${PASSPROOF_SPIRV_INSTRUMENTATION}")

# All of them, with every header: for entry points, which may name a compiler, and for tests.
passproof_include_root(${PROJECT_BINARY_DIR}/include/fuzz "" ${CMAKE_CURRENT_SOURCE_DIR})
add_library(passproof_fuzz INTERFACE)
target_link_libraries(passproof_fuzz INTERFACE passproof_campaign)
target_include_directories(passproof_fuzz INTERFACE
  $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include/fuzz>)
passproof_export_internal(passproof_fuzz)
if(PASSPROOF_SANITIZE)
  add_library(passproof_fuzz_sanitized INTERFACE)
  target_link_libraries(passproof_fuzz_sanitized INTERFACE passproof_campaign_sanitized)
  target_include_directories(passproof_fuzz_sanitized INTERFACE ${PROJECT_BINARY_DIR}/include/fuzz)
endif()

# What is built apart sees no more than the layer that it is in.
function(passproof_part_of layer target)
  target_include_directories(${target} PRIVATE
    $<TARGET_PROPERTY:passproof_${layer},INCLUDE_DIRECTORIES>)
  passproof_warnings(${target})
endfunction()

# It links nothing, so that a sanitized worker can link it as it is.
add_library(passproof_protocol STATIC compilers/builtin/protocol/protocol.cpp)
passproof_part_of(compilers passproof_protocol)
passproof_export_internal(passproof_protocol)

# Passes run only in a worker, an engine target or a matcher, so no layer links them.
file(GLOB sources CONFIGURE_DEPENDS compilers/builtin/worker/*.cpp)
passproof_library(worker passproof_passes passproof_protocol SOURCES ${sources})
passproof_part_of(compilers passproof_worker)
target_compile_definitions(passproof_worker PRIVATE PASSPROOF_VERSION="${PROJECT_VERSION}")

# Neither has a sanitized twin: like the oracle, they are no code under test.
file(GLOB sources CONFIGURE_DEPENDS compilers/*/linked/*.cpp)
add_library(passproof_linked STATIC ${sources})
set_target_properties(passproof_linked PROPERTIES UNITY_BUILD OFF)
passproof_part_of(compilers passproof_linked)
target_include_directories(passproof_linked PRIVATE ${PROJECT_BINARY_DIR}/include/passes)
target_link_libraries(passproof_linked PRIVATE passproof_compilers fmt::fmt SPIRV-Tools-opt)

file(GLOB sources CONFIGURE_DEPENDS campaign/engine/*.cpp)
add_library(passproof_engine OBJECT ${sources})
passproof_group_by_folder(passproof_engine ${sources})
passproof_part_of(campaign passproof_engine)
target_link_libraries(passproof_engine PRIVATE passproof_campaign fmt::fmt)
passproof_export_internal(passproof_linked passproof_engine)

if(PASSPROOF_FUZZING_ENGINE)
  # A service's flags ask for coverage of everything, and only the code under test should give any.
  foreach(library passproof_ir passproof_oracle ${layers} passproof_protocol passproof_worker
          passproof_linked passproof_engine)
    target_compile_options(${library} PRIVATE -fno-sanitize=fuzzer-no-link)
  endforeach()
endif()
