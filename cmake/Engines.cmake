# Engine targets. With PASSPROOF_SANITIZE they link the sanitized twins. A fuzzing service brings
# its own flags instead, and names its engine in PASSPROOF_FUZZING_ENGINE.

set(PASSPROOF_FUZZING_ENGINE "" CACHE STRING "A fuzzing service's $LIB_FUZZING_ENGINE")

if(PASSPROOF_FUZZING_ENGINE AND PASSPROOF_SANITIZE)
  message(FATAL_ERROR "PASSPROOF_FUZZING_ENGINE goes with PASSPROOF_SANITIZE=OFF")
elseif(PASSPROOF_FUZZING_ENGINE)
  separate_arguments(PASSPROOF_ENGINE_LINK UNIX_COMMAND ${PASSPROOF_FUZZING_ENGINE})
elseif(PASSPROOF_LIBFUZZER)
  set(PASSPROOF_ENGINE_LINK -fsanitize=fuzzer)
endif()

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
