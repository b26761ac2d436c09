passproof_layer(ir)

include(${PROJECT_SOURCE_DIR}/cmake/Spirv.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/SpirvGrammar.cmake)
passproof_spirv_tables(${CMAKE_CURRENT_BINARY_DIR}/generated)
target_include_directories(passproof_ir PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(passproof_ir PUBLIC passproof_spirv_tools)

if(PASSPROOF_SANITIZE)
  # What a worker or an engine target links. The parts that passes call have sanitizers. The verifier
  # and the readers and writers are no code under test, and with them would take most of the time.
  set(tools "(/|unity_ir_)(verify|text|spirv|slang)[/_][^/]*$|/(spirv|slang)/(in|out)/[^/]*$")
  add_library(passproof_ir_of_runners STATIC
    "$<FILTER:$<TARGET_OBJECTS:passproof_ir_sanitized>,EXCLUDE,${tools}>"
    "$<FILTER:$<TARGET_OBJECTS:passproof_ir>,INCLUDE,${tools}>")
  set_target_properties(passproof_ir_of_runners PROPERTIES LINKER_LANGUAGE CXX)
  passproof_export_internal(passproof_ir_of_runners)
endif()
