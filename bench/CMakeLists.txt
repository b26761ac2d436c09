# One program for each source here: pass_scaling.cpp gives bench-pass-scaling.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM stem)
  string(REPLACE "_" "-" target bench-${stem})
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE passproof_fuzz passproof_passes fmt::fmt)
  passproof_warnings(${target})
endforeach()

target_link_libraries(bench-prover PRIVATE SPIRV-Tools-opt)
add_dependencies(bench-prover passproof-spirv-opt)
