# Passes run only in a worker or an engine target, so the rest of this layer does not link them.
passproof_layer(fuzz passproof_oracle EXCEPT engine mains worker)

file(GLOB sources CONFIGURE_DEPENDS worker/*.cpp)
passproof_library(worker passproof_passes SOURCES ${sources})
target_include_directories(passproof_worker PUBLIC ${PROJECT_BINARY_DIR}/include/fuzz)
target_compile_definitions(passproof_worker PRIVATE PASSPROOF_VERSION="${PROJECT_VERSION}")

if(PASSPROOF_LIBFUZZER)
  # It is not sanitized: like the oracle, it is no code under test.
  add_library(passproof_engine OBJECT engine/engine.cpp)
  set_target_properties(passproof_engine PROPERTIES UNITY_BUILD OFF)
  target_include_directories(passproof_engine PRIVATE ${PROJECT_BINARY_DIR}/include/passes)
  target_link_libraries(passproof_engine PRIVATE passproof_fuzz fmt::fmt)
  passproof_warnings(passproof_engine)
endif()
