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
