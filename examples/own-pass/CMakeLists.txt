cmake_minimum_required(VERSION 3.25)
project(own-pass LANGUAGES CXX)
enable_testing()

set(PASSPROOF_REPOSITORY "" CACHE STRING "Build passproof from this Git URL, and do not find it")
if(PASSPROOF_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(passproof GIT_REPOSITORY ${PASSPROOF_REPOSITORY} GIT_TAG HEAD)
  FetchContent_MakeAvailable(passproof)
else()
  find_package(passproof 0.1 REQUIRED)
endif()

passproof_add_passes(my-passproof
  SOURCES divide_by_shift.cpp passes.cpp
  GATE -p divide-by-shift --max-findings 1)

find_package(GTest REQUIRED)
add_executable(my-tests divide_by_shift_test.cpp)
target_link_libraries(my-tests PRIVATE my-passproof-passes passproof::matchers GTest::gmock_main)
add_test(NAME my-tests COMMAND my-tests)
