find_package(GTest REQUIRED)

# Builds what `ctest -C sanitized -R sanitized` runs.
add_custom_target(sanitized-tests)

# Links a test program's objects again, with the sanitized twins of its libraries.
function(passproof_sanitized_test folder)
  set(twin ${folder}_test_sanitized)
  get_property(libraries TARGET ${folder}_test PROPERTY LINK_LIBRARIES)
  passproof_sanitized_names(libraries ${libraries})
  add_executable(${twin} EXCLUDE_FROM_ALL $<TARGET_OBJECTS:${folder}_test>)
  target_link_libraries(${twin} PRIVATE ${libraries})
  add_dependencies(${twin} ${folder}_test)
  add_dependencies(sanitized-tests ${twin})
  add_test(NAME ${folder}-sanitized COMMAND ${twin} CONFIGURATIONS sanitized)
endfunction()

# One test program for each folder here. Its sources are compiled together, because reading
# GoogleTest's headers takes longer than the tests' own code.
function(passproof_test folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(${folder}_test ${sources})
  set_target_properties(${folder}_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(${folder}_test PRIVATE ${ARGN} GTest::gtest_main fmt::fmt)
  target_compile_options(${folder}_test PRIVATE -O0)
  target_compile_definitions(${folder}_test PRIVATE PASSPROOF_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  passproof_warnings(${folder}_test)
  add_test(NAME ${folder} COMMAND ${folder}_test)
  # The matchers have no twin, and hold little but calls of what the other programs test.
  if(PASSPROOF_SANITIZE AND NOT folder STREQUAL "library")
    cmake_language(EVAL CODE "cmake_language(DEFER CALL passproof_sanitized_test ${folder})")
  endif()
endfunction()

passproof_test(ir passproof_ir)

passproof_test(spirv passproof_fuzz passproof_passes SPIRV-Tools-opt)

passproof_test(oracle passproof_fuzz)

passproof_test(prover passproof_oracle)

passproof_test(slang passproof_oracle)

passproof_test(passes passproof_passes passproof_oracle)

passproof_test(generator passproof_fuzz passproof_passes)

passproof_test(fuzz passproof_fuzz)

passproof_test(reduce passproof_fuzz)

passproof_test(cli passproof_fuzz)

passproof_test(slangc passproof_fuzz)

passproof_test(spirv_cross passproof_fuzz)

passproof_test(library passproof::matchers GTest::gmock)

# A worker and an engine target with deliberate mistakes, for the three programs above.
passproof_add_passes(wrong SOURCES wrong_passes/passes.cpp NO_GATE)
passproof_warnings(wrong-passes)
# One of them trips an analysis that only the built-in passes can include.
foreach(target wrong-passes wrong-objects)
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/include/ir)
endforeach()
add_dependencies(fuzz_test wrong-worker passproof-worker passproof-spirv-opt)
add_dependencies(reduce_test wrong-worker passproof-worker passproof-spirv-opt)
add_dependencies(cli_test wrong passproof)
add_dependencies(slangc_test passproof)
add_dependencies(spirv_cross_test passproof)
target_compile_definitions(fuzz_test PRIVATE PASSPROOF_SANITIZE=$<BOOL:${PASSPROOF_SANITIZE}>)
add_dependencies(fuzz_test wrong-targets passproof-targets)
add_dependencies(cli_test wrong-targets)
# It stands in for Vulkan's loader.
add_library(broken_vulkan MODULE broken_vulkan/loader.cpp)
passproof_warnings(broken_vulkan)
add_dependencies(cli_test broken_vulkan)
target_compile_definitions(cli_test PRIVATE PASSPROOF_BROKEN_VULKAN="$<TARGET_FILE:broken_vulkan>")
if(PASSPROOF_LIBFUZZER)
  add_dependencies(cli_test fuzz_text_reader)
endif()
if(PASSPROOF_SANITIZE)
  add_executable(passproof_sanitized EXCLUDE_FROM_ALL $<TARGET_OBJECTS:passproof_main>)
  target_link_libraries(passproof_sanitized PRIVATE passproof_cli_sanitized)
  add_dependencies(sanitized-tests passproof_sanitized)
endif()

find_program(PASSPROOF_PYTHON python3 REQUIRED)
foreach(test check_manual check_manual_test)
  string(REPLACE check_ "" name ${test})
  add_test(NAME ${name} COMMAND ${PASSPROOF_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/docs/${test}.py
    $<TARGET_FILE_DIR:passproof>)
endforeach()
add_test(NAME mutants COMMAND ${PASSPROOF_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/build/check_mutants.py)
if(CMAKE_EXPORT_COMPILE_COMMANDS)
  add_test(NAME build-rules COMMAND ${PASSPROOF_PYTHON} -B
    ${CMAKE_CURRENT_SOURCE_DIR}/build/check_rules.py ${CMAKE_BINARY_DIR})
endif()
