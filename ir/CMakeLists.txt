passproof_layer(ir)

include(${PROJECT_SOURCE_DIR}/cmake/Spirv.cmake)
passproof_spirv_enumerants(${CMAKE_CURRENT_BINARY_DIR}/generated/spirv_enumerants.inc)
target_include_directories(passproof_ir PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(passproof_ir PUBLIC passproof_spirv_tools)
