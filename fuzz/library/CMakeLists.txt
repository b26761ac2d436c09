# What a user's project sees. A name that these headers declare can never be taken back, so think
# before adding one; docs/own-pass.md has the promise.
set(headers
  fuzz/library/matchers.h
  fuzz/library/pass.h
  ir/analysis/dominators.h
  ir/builder.h
  ir/clone.h
  ir/constants.h
  ir/control.h
  ir/error.h
  ir/inst.h
  ir/module.h
  ir/op.h
  ir/opcodes.def
  ir/text.h
  ir/types.h
  ir/walk.h
  passes/pass.h)
set(PASSPROOF_PUBLIC_HEADERS ${headers} PARENT_SCOPE)

# The folder by which a public header is included. Those of this folder are <passproof/NAME.h>.
function(passproof_public_folder header result)
  string(REPLACE "fuzz/library/" "" path passproof/${header})
  cmake_path(GET path PARENT_PATH folder)
  set(${result} ${folder} PARENT_SCOPE)
endfunction()

# A project that builds passproof sees the same headers as one that finds it installed.
set(include_root ${PROJECT_BINARY_DIR}/include/public)
foreach(header IN LISTS headers)
  passproof_public_folder(${header} folder)
  cmake_path(GET header FILENAME name)
  file(MAKE_DIRECTORY ${include_root}/${folder})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${header} ${include_root}/${folder}/${name} SYMBOLIC)
endforeach()

add_library(passproof_headers INTERFACE)
target_include_directories(passproof_headers INTERFACE
  $<BUILD_INTERFACE:${include_root}> $<INSTALL_INTERFACE:include>)
target_compile_features(passproof_headers INTERFACE cxx_std_20)
if(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(passproof_headers PROPERTIES SYSTEM ON)
endif()
passproof_export_internal(passproof_headers)

add_library(passproof_public_ir INTERFACE)
target_link_libraries(passproof_public_ir INTERFACE passproof_headers $<LINK_ONLY:passproof_ir>)
passproof_export(passproof_public_ir ir)

add_library(passproof_matchers STATIC matchers.cpp)
target_link_libraries(passproof_matchers
  PUBLIC passproof_public_ir PRIVATE passproof_linked passproof_worker passproof_fuzz fmt::fmt)
set_target_properties(passproof_matchers PROPERTIES UNITY_BUILD OFF)
passproof_warnings(passproof_matchers)
passproof_export(passproof_matchers matchers)
