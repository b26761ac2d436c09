set(CMAKE_UNITY_BUILD OFF)

passproof_worker(passproof-worker worker.cpp)

find_package(SPIRV-Tools-opt REQUIRED)
add_executable(passproof-spirv-opt spirv_opt.cpp)
target_link_libraries(passproof-spirv-opt PRIVATE passproof_ir SPIRV-Tools-opt)
passproof_warnings(passproof-spirv-opt)

if(PASSPROOF_LIBFUZZER)
  passproof_libfuzzer_target(passproof-libfuzzer libfuzzer.cpp)
endif()
