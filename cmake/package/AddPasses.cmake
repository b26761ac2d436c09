# passproof_add_passes, which docs/own-pass.md describes, and what it shares with passproof's own
# build. These functions run in their caller's scope, so they lean on targets and not on variables.

include_guard(GLOBAL)
cmake_policy(VERSION 3.25)

option(PASSPROOF_SANITIZE "Build workers with sanitizers, and with Clang the engine targets" ON)

macro(passproof_sanitizer_flags)
  set(PASSPROOF_SANITIZER_FLAGS -fsanitize=address,undefined -fno-sanitize-recover=all)
  # Faster to compile than -O2, and its stack traces keep their frames.
  set(PASSPROOF_SANITIZER_CODE_FLAGS -O1 -g1 -fno-omit-frame-pointer)
endmacro()

# As in Clang-19. Sanitized code goes only with the run-time library of its own compiler.
function(passproof_compiler_name result)
  string(REGEX MATCH "^[0-9]+" major ${CMAKE_CXX_COMPILER_VERSION})
  set(${result} ${CMAKE_CXX_COMPILER_ID}-${major} PARENT_SCOPE)
endfunction()

# Sets `result` to `_sanitized` if passproof has sanitized libraries that this compiler can link.
function(passproof_twin_suffix result)
  set(${result} "" PARENT_SCOPE)
  if(PASSPROOF_SANITIZE AND TARGET passproof::internal_worker_sanitized)
    get_property(theirs TARGET passproof::internal_worker_sanitized PROPERTY PASSPROOF_COMPILER)
    passproof_compiler_name(ours)
    if(ours STREQUAL theirs)
      set(${result} _sanitized PARENT_SCOPE)
    endif()
  endif()
endfunction()

# Makes a program that runs passes, from the object libraries after OBJECTS. It is a worker, unless
# ENGINE names a fuzzing engine's libraries or flags.
function(passproof_runner name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "OBJECTS;ENGINE")
  passproof_sanitizer_flags()
  passproof_twin_suffix(twin)
  add_executable(${name})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  if(twin)
    # All must share the IR of the passes, whichever library is read first. The other builds of it
    # are on the command line too, and must not be drawn in for a function of the standard library.
    target_link_libraries(${name} PRIVATE
      $<LINK_LIBRARY:WHOLE_ARCHIVE,passproof::internal_ir_of_runners> stdc++)
  endif()
  if(arg_ENGINE)
    list(APPEND arg_OBJECTS passproof::internal_engine passproof::internal_linked)
    list(PREPEND arg_ENGINE passproof::internal_fuzz)
  endif()
  target_link_libraries(${name} PRIVATE
    ${arg_OBJECTS} passproof::internal_worker${twin} ${arg_ENGINE})
  if(PASSPROOF_SANITIZE)
    target_link_options(${name} PRIVATE ${PASSPROOF_SANITIZER_FLAGS})
  endif()
endfunction()

# Makes NAME-worker, and the engine targets that NAME-targets builds, from the object library that
# defines ownPasses. Sets `programs` to their names.
function(passproof_runners name objects programs)
  set(made ${name}-worker)
  passproof_runner(${name}-worker OBJECTS ${objects} passproof::internal_worker_main)
  add_custom_target(${name}-targets)
  if(NOT PASSPROOF_SANITIZE)
    message(STATUS "${name}: no libFuzzer or AFL++ target, since PASSPROOF_SANITIZE is off")
  elseif(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    message(STATUS "${name}: no libFuzzer or AFL++ target, since those need Clang")
  else()
    list(APPEND objects passproof::internal_target_main)
    passproof_runner(${name}-libfuzzer OBJECTS ${objects} ENGINE -fsanitize=fuzzer)
    list(APPEND made ${name}-libfuzzer)
    find_library(PASSPROOF_AFL_DRIVER libAFLDriver.a PATH_SUFFIXES afl)
    find_file(PASSPROOF_AFL_RUNTIME afl-compiler-rt.o PATHS /usr/local/lib/afl /usr/lib/afl)
    if(PASSPROOF_AFL_DRIVER AND PASSPROOF_AFL_RUNTIME)
      passproof_runner(${name}-afl
        OBJECTS ${objects} ENGINE ${PASSPROOF_AFL_DRIVER} ${PASSPROOF_AFL_RUNTIME})
      list(APPEND made ${name}-afl)
    endif()
    add_dependencies(${name}-targets ${made})
  endif()
  set(${programs} ${made} PARENT_SCOPE)
endfunction()

# Compiles the sources of the library `passes` again, with its settings, as code under test.
function(passproof_instrumented_copy name passes)
  get_property(sources TARGET ${passes} PROPERTY SOURCES)
  add_library(${name} OBJECT ${sources})
  target_include_directories(${name} PRIVATE $<TARGET_PROPERTY:${passes},INCLUDE_DIRECTORIES>)
  target_compile_definitions(${name} PRIVATE $<TARGET_PROPERTY:${passes},COMPILE_DEFINITIONS>)
  target_compile_options(${name} PRIVATE $<TARGET_PROPERTY:${passes},COMPILE_OPTIONS>)
  target_link_libraries(${name} PRIVATE passproof::internal_headers ${ARGN})
  if(PASSPROOF_SANITIZE)
    passproof_sanitizer_flags()
    target_compile_options(${name} PRIVATE ${PASSPROOF_SANITIZER_FLAGS} -g -fno-omit-frame-pointer
      $<$<CXX_COMPILER_ID:Clang>:-fsanitize=fuzzer-no-link>)
  endif()
endfunction()

function(passproof_require_sanitizers)
  include(CheckLinkerFlag)
  check_linker_flag(CXX -fsanitize=address,undefined PASSPROOF_HAS_SANITIZERS)
  if(NOT PASSPROOF_HAS_SANITIZERS)
    unset(PASSPROOF_HAS_SANITIZERS CACHE)
    message(FATAL_ERROR "${CMAKE_CXX_COMPILER} cannot link with -fsanitize=address,undefined. "
      "Install its run-time libraries (for Clang 19 on Debian, libclang-rt-19-dev), or configure "
      "with -DPASSPROOF_SANITIZE=OFF.")
  endif()
endfunction()

function(passproof_add_passes name)
  cmake_parse_arguments(PARSE_ARGV 1 arg NO_GATE "" "SOURCES;LIBRARIES;GATE")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES OR (arg_NO_GATE AND arg_GATE))
    message(FATAL_ERROR "Usage: passproof_add_passes(NAME SOURCES FILE... [LIBRARIES TARGET...] "
      "[GATE FLAG... | NO_GATE])")
  endif()
  if(PASSPROOF_SANITIZE)
    passproof_require_sanitizers()
  endif()

  add_library(${name}-passes STATIC EXCLUDE_FROM_ALL ${arg_SOURCES})
  target_link_libraries(${name}-passes PUBLIC passproof::ir ${arg_LIBRARIES})
  passproof_instrumented_copy(${name}-objects ${name}-passes ${arg_LIBRARIES})
  passproof_runners(${name} ${name}-objects programs)

  add_executable(${name} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/launcher.cpp)
  target_compile_definitions(${name} PRIVATE
    PASSPROOF_PROGRAM="$<TARGET_FILE:passproof::passproof>"
    PASSPROOF_WORKER="$<TARGET_FILE_NAME:${name}-worker>")
  add_dependencies(${name} passproof::passproof ${programs})

  if(NOT arg_NO_GATE)
    set(defaults "")
    if(NOT "--out" IN_LIST arg_GATE)
      list(APPEND defaults --out ${CMAKE_CURRENT_BINARY_DIR}/${name}-findings)
    endif()
    add_test(NAME ${name}-gate COMMAND ${name} gate ${defaults} ${arg_GATE}
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name}-gate PROPERTIES
      FAIL_REGULAR_EXPRESSION "changed none of [0-9]+ programs?, so it is untested")
  endif()
endfunction()
