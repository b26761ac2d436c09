set(CMAKE_UNITY_BUILD OFF)

set(sanitizer_support sanitizer_options.cpp)
if(PASSPROOF_LIBFUZZER)
  list(APPEND sanitizer_support quick_heap.cpp)
  set_source_files_properties(quick_heap.cpp PROPERTIES COMPILE_OPTIONS -fsized-deallocation)
endif()

# Makes an object library from sources of this folder, with the headers of a worker.
function(passproof_mains name)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PRIVATE passproof_headers)
  target_include_directories(${name} PRIVATE ${PROJECT_BINARY_DIR}/include/fuzz)
  passproof_warnings(${name})
endfunction()

# The same for the entry point of an engine target, which tests these by default.
function(passproof_target_main name compiler passes)
  passproof_mains(${name} target.cpp ${sanitizer_support})
  passproof_part_of(campaign ${name})
  target_compile_definitions(${name} PRIVATE
    PASSPROOF_TARGET_COMPILER="${compiler}" PASSPROOF_TARGET_PASSES="${passes}")
endfunction()

passproof_mains(passproof_worker_main worker.cpp ${sanitizer_support})
passproof_target_main(passproof_target_main builtin "")
passproof_export_internal(passproof_worker_main passproof_target_main)

passproof_mains(passproof_no_passes no_passes.cpp)
passproof_runners(passproof passproof_no_passes runners)
set(PASSPROOF_RUNNERS ${runners} PARENT_SCOPE)

add_library(passproof-afl-mutator MODULE afl_mutator.cpp)
set_target_properties(passproof-afl-mutator PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY $<TARGET_FILE_DIR:passproof-worker>)
target_include_directories(passproof-afl-mutator PRIVATE ${PROJECT_BINARY_DIR}/include/fuzz)
passproof_warnings(passproof-afl-mutator)
set_property(GLOBAL APPEND PROPERTY PASSPROOF_HELPERS passproof-afl-mutator)

# Makes a program that is built and installed beside passproof. A language or a compiler that needs
# one calls this in its helper/CMakeLists.txt.
function(passproof_helper name)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_BINARY_DIR}/include/fuzz-support/whole)
  target_link_libraries(${name} PRIVATE ${CMAKE_DL_LIBS})
  passproof_warnings(${name})
  set_property(GLOBAL APPEND PROPERTY PASSPROOF_HELPERS ${name})
endfunction()

file(GLOB helpers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/fuzz/*/*/helper)
foreach(folder IN LISTS helpers)
  add_subdirectory(${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/${folder})
endforeach()

if(NOT PROJECT_IS_TOP_LEVEL AND NOT PASSPROOF_TESTS)
  return()
endif()

# For scripts/coverage: a worker whose passes count their lines.
file(GLOB_RECURSE passes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/passes/*.cpp)
add_executable(coverage-worker EXCLUDE_FROM_ALL ${passes})
set_target_properties(coverage-worker PROPERTIES UNITY_BUILD ON)
passproof_group_by_folder(coverage-worker ${passes})
target_compile_options(coverage-worker PRIVATE
  -O0 -fprofile-instr-generate -fcoverage-mapping "SHELL:-mllvm -runtime-counter-relocation")
target_link_options(coverage-worker PRIVATE -fprofile-instr-generate)
target_link_libraries(coverage-worker PRIVATE
  passproof_worker_main passproof_no_passes passproof_worker fmt::fmt)

if(NOT PASSPROOF_ENGINE_LINK)
  return()
endif()

# What a fuzzing service runs: a target for each linked compiler and pipeline, and each reader.
add_custom_target(service-targets)
add_dependencies(service-targets passproof-spirv-opt)

function(passproof_service_target name compiler passes)
  passproof_target_main(${name}_main ${compiler} "${passes}")
  passproof_runner(${name} OBJECTS ${name}_main passproof_no_passes ENGINE ${PASSPROOF_ENGINE_LINK})
  set_target_properties(${name} ${name}_main PROPERTIES EXCLUDE_FROM_ALL ON)
  add_dependencies(service-targets ${name})
endfunction()

passproof_service_target(fuzz_builtin_random builtin "")
passproof_service_target(fuzz_builtin_optimize builtin optimize)
passproof_service_target(fuzz_builtin_lower builtin lower)
passproof_service_target(fuzz_spirv_opt_speed spirv-opt O)
passproof_service_target(fuzz_spirv_opt_size spirv-opt Os)

# Makes fuzz_NAME_reader. The reader's sources, whose patterns under ir/ follow the name, are compiled
# again, this time with coverage.
function(passproof_reader_target name)
  set(target fuzz_${name}_reader)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/ir/ OUTPUT_VARIABLE patterns)
  file(GLOB reader CONFIGURE_DEPENDS ${patterns})
  add_executable(${target} EXCLUDE_FROM_ALL ${name}_reader.cpp ${reader})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON)
  passproof_group_by_folder(${target} ${reader})
  passproof_warnings(${target})
  target_include_directories(${target} PRIVATE
    $<TARGET_PROPERTY:passproof_ir,INCLUDE_DIRECTORIES> ${PROJECT_BINARY_DIR}/include/fuzz)
  target_compile_definitions(${target} PRIVATE $<TARGET_PROPERTY:passproof_ir,COMPILE_DEFINITIONS>)
  passproof_sanitized_names(ir passproof_ir)
  target_link_libraries(${target} PRIVATE ${ir} fmt::fmt ${PASSPROOF_ENGINE_LINK})
  if(PASSPROOF_SANITIZE)
    target_compile_options(${target} PRIVATE
      ${PASSPROOF_SANITIZER_FLAGS} ${PASSPROOF_SANITIZER_CODE_FLAGS} -fsanitize=fuzzer-no-link)
  endif()
  add_dependencies(service-targets ${target})
endfunction()

passproof_reader_target(text text/*.cpp)
passproof_reader_target(spirv spirv/*.cpp spirv/in/*.cpp)
passproof_reader_target(slang slang/*.cpp slang/in/*.cpp)
passproof_text_dictionary(${PROJECT_BINARY_DIR}/bin/fuzz_text_reader.dict)
