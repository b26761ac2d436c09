# Passes run only in a worker or an engine target, so the rest of this layer does not link them.
passproof_layer(fuzz passproof_oracle EXCEPT mains worker)

file(GLOB sources CONFIGURE_DEPENDS worker/*.cpp)
passproof_library(worker passproof_passes SOURCES ${sources})
target_include_directories(passproof_worker PUBLIC ${PROJECT_BINARY_DIR}/include/fuzz)
target_compile_definitions(passproof_worker PRIVATE PASSPROOF_VERSION="${PROJECT_VERSION}")
