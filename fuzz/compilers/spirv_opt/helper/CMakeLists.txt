passproof_helper(passproof-spirv-opt main.cpp ${PROJECT_SOURCE_DIR}/fuzz/mains/sanitizer_options.cpp)
target_link_libraries(passproof-spirv-opt PRIVATE passproof_ir SPIRV-Tools-opt)
passproof_quick_start(passproof-spirv-opt)
target_link_options(passproof-spirv-opt PRIVATE LINKER:--wrap=spvBinaryToText)
