if(CMAKE_VERSION VERSION_LESS 3.25)
  set(passproof_FOUND FALSE)
  set(passproof_NOT_FOUND_MESSAGE "passproof needs CMake 3.25 or later")
  return()
endif()

# The compilers under test are on PATH, and the libraries beside them are not the ones to link.
include(CMakeFindDependencyMacro)
if(NOT TARGET fmt::fmt)
  find_dependency(fmt NO_SYSTEM_ENVIRONMENT_PATH)
endif()
if(NOT TARGET SPIRV-Tools-opt)
  find_dependency(SPIRV-Tools NO_SYSTEM_ENVIRONMENT_PATH)
  find_dependency(SPIRV-Tools-opt NO_SYSTEM_ENVIRONMENT_PATH)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/passproofTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/AddPasses.cmake)
