cmake_minimum_required(VERSION 3.25)
project(passproof LANGUAGES CXX)
# Given to project(), it would become the version of a project above that has none.
set(PROJECT_VERSION 0.1.0)

option(PASSPROOF_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PASSPROOF_INSTALL "Make rules to install and to pack" ${PROJECT_IS_TOP_LEVEL})
option(PASSPROOF_WERROR "Treat warnings as errors" OFF)

include(cmake/Settings.cmake)
include(cmake/Dependencies.cmake)
include(cmake/package/AddPasses.cmake)
include(cmake/Layers.cmake)
include(cmake/Sanitizers.cmake)
include(cmake/Engines.cmake)
include(cmake/QuickStart.cmake)

add_subdirectory(ir)
add_subdirectory(passes)
add_subdirectory(oracle)
add_subdirectory(fuzz)
add_subdirectory(fuzz/library)
add_subdirectory(fuzz/mains)
add_subdirectory(cli)

if(PASSPROOF_INSTALL)
  include(cmake/Install.cmake)
endif()

if(PASSPROOF_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
