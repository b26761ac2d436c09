# The libraries that passproof links. A project above it may have built some of them itself.

# The compilers under test are on PATH, and the libraries beside them are not the ones to link.
set(CMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH OFF)

if(NOT TARGET fmt::fmt)
  find_package(fmt REQUIRED)
endif()

if(NOT TARGET ICU::uc)
  find_package(ICU REQUIRED COMPONENTS uc)
endif()
if(NOT TARGET pugixml::pugixml)
  find_package(pugixml REQUIRED)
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

# dtl 1.20 assigns to a member in a const function, which clang 19 refuses even if it is never
# called. So the build uses a copy of its headers without that `const`.
find_path(PASSPROOF_DTL_HEADERS dtl/dtl.hpp REQUIRED)
set(PASSPROOF_MENDED_HEADERS ${PROJECT_BINARY_DIR}/mended)
file(COPY ${PASSPROOF_DTL_HEADERS}/dtl DESTINATION ${PASSPROOF_MENDED_HEADERS}
  NO_SOURCE_PERMISSIONS PATTERN Diff.hpp EXCLUDE)
file(READ ${PASSPROOF_DTL_HEADERS}/dtl/Diff.hpp dtl_diff)
string(REPLACE "enableTrivial () const" "enableTrivial ()" dtl_diff "${dtl_diff}")
file(GENERATE OUTPUT ${PASSPROOF_MENDED_HEADERS}/dtl/Diff.hpp CONTENT "${dtl_diff}")
