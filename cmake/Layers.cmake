function(passproof_warnings target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wshadow -Wimplicit-fallthrough -Wno-missing-field-initializers
    $<$<BOOL:${PASSPROOF_WERROR}>:-Werror>)
endfunction()

# Makes the library passproof_NAME from every source under the current folder.
#
# Headers are included as "passproof/NAME/...", through a folder that links to this layer alone. So a
# layer sees only the headers of those that it depends on, and an include against the arrows fails.
function(passproof_layer name)
  set(include_root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${include_root}/passproof)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/passproof/${name} SYMBOLIC)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
  add_library(passproof_${name} STATIC ${sources})
  set_target_properties(passproof_${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_include_directories(passproof_${name} PUBLIC ${include_root})
  target_link_libraries(passproof_${name} PUBLIC ${ARGN} PRIVATE fmt::fmt)
  passproof_warnings(passproof_${name})
endfunction()
