cmake_minimum_required(VERSION 3.25)
project(passproof VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

option(PASSPROOF_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PASSPROOF_SANITIZE "Build the worker with sanitizers, and with Clang the engine targets" ON)
option(PASSPROOF_WERROR "Treat warnings as errors" OFF)

# The compilers under test are on PATH, and the libraries beside them are not the ones to link.
set(CMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH OFF)
find_package(fmt REQUIRED)

include(cmake/Layers.cmake)
include(cmake/Sanitizers.cmake)
include(cmake/Engines.cmake)

add_subdirectory(ir)
add_subdirectory(passes)
add_subdirectory(oracle)
add_subdirectory(fuzz)
add_subdirectory(fuzz/mains)
add_subdirectory(cli)

if(PASSPROOF_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
