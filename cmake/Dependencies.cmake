# The libraries that passproof links. A project above it may have built some of them itself.

# The compilers under test are on PATH, and the libraries beside them are not the ones to link.
set(CMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH OFF)

if(NOT TARGET fmt::fmt)
  find_package(fmt REQUIRED)
endif()

# CMAKE_PREFIX_PATH picks another SPIRV-Tools than the distribution's.
if(NOT TARGET SPIRV-Tools-opt)
  find_package(SPIRV-Tools REQUIRED)
  find_package(SPIRV-Tools-opt REQUIRED)
endif()

# Only their headers are used.
find_path(PASSPROOF_CLI11_HEADERS CLI/CLI.hpp REQUIRED)
find_path(PASSPROOF_JSON_HEADERS nlohmann/json.hpp REQUIRED)
include_directories(SYSTEM ${PASSPROOF_CLI11_HEADERS} ${PASSPROOF_JSON_HEADERS})
