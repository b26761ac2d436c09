passproof_layer(ir)

include(${PROJECT_SOURCE_DIR}/cmake/Spirv.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/SpirvGrammar.cmake)
passproof_spirv_tables(${CMAKE_CURRENT_BINARY_DIR}/generated)
target_include_directories(passproof_ir PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(passproof_ir PUBLIC passproof_spirv_tools)
