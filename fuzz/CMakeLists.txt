# Passes run only in a worker or an engine target, so the rest of this layer does not link them.
passproof_layer(fuzz passproof_oracle EXCEPT engine library mains worker)
set_source_files_properties(driver/instrumentation.cpp PROPERTIES
  COMPILE_DEFINITIONS PASSPROOF_SPIRV_INSTRUMENTATION="${PASSPROOF_SPIRV_INSTRUMENTATION}")
set_source_files_properties(report/diff.cpp PROPERTIES
  COMPILE_OPTIONS "-isystem;${PASSPROOF_MENDED_HEADERS}")

file(GLOB sources CONFIGURE_DEPENDS worker/*.cpp)
passproof_library(worker passproof_passes SOURCES ${sources})
target_include_directories(passproof_worker PUBLIC
  $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include/fuzz>)
target_compile_definitions(passproof_worker PRIVATE PASSPROOF_VERSION="${PROJECT_VERSION}")

# It has no sanitized twin: like the oracle, it is no code under test.
file(GLOB sources CONFIGURE_DEPENDS engine/*.cpp)
add_library(passproof_engine OBJECT ${sources})
passproof_group_by_folder(passproof_engine ${sources})
target_include_directories(passproof_engine PRIVATE ${PROJECT_BINARY_DIR}/include/passes)
target_link_libraries(passproof_engine PRIVATE passproof_fuzz fmt::fmt SPIRV-Tools-opt)
passproof_warnings(passproof_engine)
passproof_export_internal(passproof_engine)

if(PASSPROOF_FUZZING_ENGINE)
  # A service's flags ask for coverage of everything, and only the code under test should give any.
  foreach(library ir oracle fuzz worker engine)
    target_compile_options(passproof_${library} PRIVATE -fno-sanitize=fuzzer-no-link)
  endforeach()
endif()
