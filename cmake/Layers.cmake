function(passproof_warnings target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wshadow -Wimplicit-fallthrough -Wno-missing-field-initializers
    $<$<BOOL:${PASSPROOF_WERROR}>:-Werror>)
endfunction()

# Makes a target known as passproof::NAME, both in this build and once it is installed.
function(passproof_export target name)
  get_property(type TARGET ${target} PROPERTY TYPE)
  if(type STREQUAL "EXECUTABLE")
    add_executable(passproof::${name} ALIAS ${target})
  else()
    add_library(passproof::${name} ALIAS ${target})
  endif()
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY PASSPROOF_EXPORTS ${target})
endfunction()

# For a target that users' programs link, but that they must not name: passproof_ir becomes
# passproof::internal_ir.
function(passproof_export_internal)
  foreach(target IN LISTS ARGN)
    string(REGEX REPLACE "^passproof_" "internal_" name ${target})
    passproof_export(${target} ${name})
  endforeach()
endfunction()

# Under CMAKE_UNITY_BUILD each folder is compiled as one file, since most of a source's time goes on
# the headers that it shares with its neighbours.
function(passproof_group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Makes the library passproof_NAME from SOURCES. It links the other arguments.
function(passproof_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" SOURCES)
  set(target passproof_${name})
  add_library(${target} STATIC ${arg_SOURCES})
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${target} PUBLIC ${arg_UNPARSED_ARGUMENTS} PRIVATE fmt::fmt)
  passproof_warnings(${target})
  passproof_group_by_folder(${target} ${arg_SOURCES})
  if(NOT name STREQUAL "cli")
    passproof_export_internal(${target})
  endif()
  if(PASSPROOF_SANITIZE)
    # At the end of the folder, when the library has all its settings.
    cmake_language(EVAL CODE "cmake_language(DEFER CALL passproof_sanitized_twin ${target})")
  endif()
endfunction()

# Fills the include folder `root` with links, so that the files and folders that follow are seen under
# passproof/PLACE/, and nothing else is.
function(passproof_include_root root place)
  file(REMOVE_RECURSE ${root})
  file(MAKE_DIRECTORY ${root}/passproof/${place})
  foreach(path IN LISTS ARGN)
    cmake_path(GET path FILENAME name)
    file(CREATE_LINK ${path} ${root}/passproof/${place}/${name} SYMBOLIC)
  endforeach()
endfunction()

# Makes the library passproof_NAME from every source under the current folder, but for those in the
# sub-folders listed after EXCEPT. It links the other arguments.
#
# Headers are included as "passproof/NAME/...", through a folder that links to this layer alone. So a
# layer sees only the headers of those that it depends on, and an include against the arrows fails.
function(passproof_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" EXCEPT)
  set(include_root ${PROJECT_BINARY_DIR}/include/${name})
  passproof_include_root(${include_root} "" ${CMAKE_CURRENT_SOURCE_DIR})

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  foreach(folder IN LISTS arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "^${folder}/")
  endforeach()
  list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  passproof_library(${name} ${arg_UNPARSED_ARGUMENTS} SOURCES ${sources})
  target_include_directories(passproof_${name} PUBLIC $<BUILD_INTERFACE:${include_root}>)
endfunction()
