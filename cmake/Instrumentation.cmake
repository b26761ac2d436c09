# A SPIRV-Tools that was built with sanitizers or coverage needs their run-time libraries in every
# program that links it. What it was built with is read off the symbols that it leaves undefined.

# Sets `result` to those of address, undefined and fuzzer-no-link that a library was built with.
function(passproof_instrumentation_of result library)
  execute_process(COMMAND ${CMAKE_NM} --undefined-only ${library} OUTPUT_VARIABLE symbols ERROR_QUIET)
  set(found "")
  if(symbols MATCHES "__asan_report_")
    list(APPEND found address)
  endif()
  if(symbols MATCHES "__ubsan_handle_")
    list(APPEND found undefined)
  endif()
  if(symbols MATCHES "__sanitizer_cov_8bit_counters_init")
    list(APPEND found fuzzer-no-link)
  endif()
  if(symbols MATCHES "__(afl|msan|tsan)_" AND NOT PASSPROOF_FUZZING_ENGINE)
    message(FATAL_ERROR "${library} needs the ${CMAKE_MATCH_1} run-time library. Build it with "
      "Clang and -fsanitize=address,undefined,fuzzer-no-link, which serves both engines.")
  endif()
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# Gives `interface` the link options that the optimiser's library needs, and sets
# PASSPROOF_SPIRV_INSTRUMENTATION.
function(passproof_link_instrumentation interface)
  get_target_property(is_imported SPIRV-Tools-opt IMPORTED)
  if(is_imported)
    get_target_property(library SPIRV-Tools-opt LOCATION)
    passproof_instrumentation_of(found ${library})
  else()
    # A project above is building it, with the flags that passproof gets too.
    string(REGEX MATCHALL "-fsanitize=[a-z,-]+" flags "${CMAKE_CXX_FLAGS}")
    string(REGEX MATCHALL "address|undefined|fuzzer-no-link" found "${flags}")
  endif()
  list(JOIN found "," names)
  set(PASSPROOF_SPIRV_INSTRUMENTATION "${names}" CACHE INTERNAL "")
  if(NOT found)
    return()
  endif()
  message(STATUS "SPIRV-Tools is instrumented: ${names}")
  if("fuzzer-no-link" IN_LIST found AND NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    message(FATAL_ERROR "A SPIRV-Tools with -fsanitize=fuzzer-no-link must be linked by Clang.")
  endif()
  target_link_options(${interface} INTERFACE -fsanitize=${names})
endfunction()
