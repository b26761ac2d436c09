set(CMAKE_UNITY_BUILD OFF)

passproof_worker(passproof-worker worker.cpp)

find_package(SPIRV-Tools-opt REQUIRED)
add_executable(passproof-spirv-opt spirv_opt.cpp)
target_link_libraries(passproof-spirv-opt PRIVATE passproof_ir SPIRV-Tools-opt)
passproof_warnings(passproof-spirv-opt)

if(PASSPROOF_LIBFUZZER)
  # The sanitized objects come first, so that the oracle, which runs at full speed, shares their IR.
  add_executable(passproof-libfuzzer libfuzzer.cpp
    $<TARGET_OBJECTS:passproof_ir_sanitized> $<TARGET_OBJECTS:passproof_passes_sanitized>)
  target_link_libraries(passproof-libfuzzer PRIVATE passproof_worker_sanitized passproof_fuzz fmt::fmt)
  target_link_options(passproof-libfuzzer PRIVATE -fsanitize=fuzzer)
  passproof_warnings(passproof-libfuzzer)
endif()
