passproof_layer(oracle passproof_ir)

target_include_directories(passproof_oracle SYSTEM BEFORE PRIVATE ${PASSPROOF_MENDED_HEADERS})

# Debian's Z3 comes with no CMake package, and only its C interface is used.
find_path(PASSPROOF_Z3_HEADERS z3.h PATH_SUFFIXES z3 REQUIRED)
find_library(PASSPROOF_Z3_LIBRARY z3 REQUIRED)
target_include_directories(passproof_oracle SYSTEM PRIVATE ${PASSPROOF_Z3_HEADERS})
# A fuzzing service gathers the libraries that a program links, so there it is not loaded late.
if(PASSPROOF_Z3_LIBRARY MATCHES "\\.so" AND NOT PASSPROOF_FUZZING_ENGINE)
  file(REAL_PATH ${PASSPROOF_Z3_LIBRARY} z3_path)
  set_property(SOURCE prover/solver/solver.cpp prover/solver/z3_library.cpp APPEND
    PROPERTY COMPILE_DEFINITIONS PASSPROOF_Z3_PATH="${z3_path}")
else()
  target_link_libraries(passproof_oracle PRIVATE ${PASSPROOF_Z3_LIBRARY})
endif()

# Only Vulkan's headers are needed to build. Its loader is opened at run time.
find_path(PASSPROOF_VULKAN_HEADERS vulkan/vulkan_core.h HINTS $ENV{VULKAN_SDK}/include REQUIRED)
target_include_directories(passproof_oracle SYSTEM PRIVATE ${PASSPROOF_VULKAN_HEADERS})
target_link_libraries(passproof_oracle PRIVATE ${CMAKE_DL_LIBS})
