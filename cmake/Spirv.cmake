find_path(PASSPROOF_SPIRV_HEADERS spirv/unified1/spirv.hpp11
  HINTS ${SPIRV-Headers_SOURCE_DIR}/include REQUIRED)

# A static build and a shared one name their library differently.
add_library(passproof_spirv_tools INTERFACE)
if(TARGET SPIRV-Tools-static)
  target_link_libraries(passproof_spirv_tools INTERFACE SPIRV-Tools-static)
else()
  target_link_libraries(passproof_spirv_tools INTERFACE SPIRV-Tools)
endif()
target_include_directories(passproof_spirv_tools SYSTEM INTERFACE
  $<BUILD_INTERFACE:${PASSPROOF_SPIRV_HEADERS}>)
target_compile_definitions(passproof_spirv_tools INTERFACE SPV_ENABLE_UTILITY_CODE)
include(${CMAKE_CURRENT_LIST_DIR}/Instrumentation.cmake)
passproof_link_instrumentation(passproof_spirv_tools)
passproof_export_internal(passproof_spirv_tools)

# Writes one row for each enumerant that a message may name. Older SPIRV-Headers have no such table.
function(passproof_spirv_enumerants output)
  set(folder ${PASSPROOF_SPIRV_HEADERS}/spirv/unified1)
  file(STRINGS ${folder}/spirv.hpp11 core REGEX "^enum class |^    [A-Za-z0-9_]+ = [0-9]+,")
  file(STRINGS ${folder}/GLSL.std.450.h glsl REGEX "^enum GLSL|^    GLSL[A-Za-z0-9]+ *= [0-9]+,")
  set(wanted Op BuiltIn Capability Decoration ExecutionMode ExecutionModel StorageClass GLSLstd450)
  set(rows "")
  foreach(line IN LISTS core glsl)
    if(line MATCHES "^enum (class )?([A-Za-z0-9]+)")
      set(kind ${CMAKE_MATCH_2})
    elseif(kind IN_LIST wanted AND line MATCHES "^    (GLSLstd450)?([A-Za-z0-9_]+) *= ([0-9]+),")
      string(APPEND rows "{\"${kind}\", ${CMAKE_MATCH_3}, \"${CMAKE_MATCH_2}\"},\n")
    endif()
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "${rows}")
endfunction()
