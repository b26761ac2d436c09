# Engine targets. With PASSPROOF_SANITIZE they link the sanitized twins. A fuzzing service brings
# its own flags instead, and names its engine in PASSPROOF_FUZZING_ENGINE.

set(PASSPROOF_FUZZING_ENGINE "" CACHE STRING "A fuzzing service's $LIB_FUZZING_ENGINE")

if(PASSPROOF_FUZZING_ENGINE AND PASSPROOF_SANITIZE)
  message(FATAL_ERROR "PASSPROOF_FUZZING_ENGINE goes with PASSPROOF_SANITIZE=OFF")
elseif(PASSPROOF_FUZZING_ENGINE)
  separate_arguments(PASSPROOF_ENGINE_LINK UNIX_COMMAND ${PASSPROOF_FUZZING_ENGINE})
elseif(PASSPROOF_LIBFUZZER)
  set(PASSPROOF_ENGINE_LINK -fsanitize=fuzzer)
  find_library(PASSPROOF_AFL_DRIVER libAFLDriver.a PATH_SUFFIXES afl)
  find_file(PASSPROOF_AFL_RUNTIME afl-compiler-rt.o PATHS /usr/local/lib/afl /usr/lib/afl)
  if(PASSPROOF_AFL_DRIVER AND PASSPROOF_AFL_RUNTIME)
    set(PASSPROOF_AFL ON)
  endif()
endif()

# Makes a program from SOURCES that define LLVMFuzzerTestOneInput, and links ENGINE.
function(passproof_engine_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;ENGINE")
  add_executable(${name} ${arg_SOURCES})
  passproof_warnings(${name})
  passproof_sanitized_names(worker passproof_worker)
  target_link_libraries(${name} PRIVATE passproof_engine ${worker} passproof_fuzz ${arg_ENGINE})
  if(PASSPROOF_SANITIZE)
    # Objects win over libraries, so the oracle shares the sanitized IR of the passes.
    target_sources(${name} PRIVATE $<TARGET_OBJECTS:passproof_ir_sanitized>)
    target_compile_options(${name} PRIVATE
      ${PASSPROOF_SANITIZER_FLAGS} ${PASSPROOF_SANITIZER_CODE_FLAGS} -fsanitize=fuzzer-no-link)
  endif()
endfunction()

# Makes NAME-libfuzzer and, where AFL++ is installed, NAME-afl, from sources whose
# LLVMFuzzerTestOneInput calls fuzzOneInput. They go with the worker NAME-worker, and NAME-targets
# builds them. The definitions after DEFINE go to the compiler.
function(passproof_engine_targets name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" DEFINE)
  add_custom_target(${name}-targets)
  set(libfuzzer ${PASSPROOF_ENGINE_LINK})
  set(afl ${PASSPROOF_AFL_DRIVER} ${PASSPROOF_AFL_RUNTIME})
  foreach(engine libfuzzer afl)
    string(TOUPPER ${engine} upper)
    if(PASSPROOF_${upper})
      passproof_engine_program(${name}-${engine}
        SOURCES ${arg_UNPARSED_ARGUMENTS} ENGINE ${${engine}})
      target_compile_definitions(${name}-${engine} PRIVATE ${arg_DEFINE})
      add_dependencies(${name}-targets ${name}-${engine})
    endif()
  endforeach()
endfunction()

# Writes a dictionary for the text reader: the words of its grammar, and every opcode's.
function(passproof_text_dictionary output)
  set(words_file ${PROJECT_SOURCE_DIR}/corpus/engine/text-reader.dict)
  set(opcodes_file ${PROJECT_SOURCE_DIR}/ir/opcodes.def)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${words_file} ${opcodes_file})
  file(READ ${words_file} words)
  file(STRINGS ${opcodes_file} rows REGEX "^OP\\(")
  list(TRANSFORM rows REPLACE "^[^\"]*(\"[^\"]+\").*" "\\1")
  list(JOIN rows "\n" opcodes)
  file(WRITE ${output} "${words}${opcodes}\n")
endfunction()
