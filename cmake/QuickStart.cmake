# Checking a small shader takes about as long as loading the C++ library twice. So the programs that
# start for each check carry what they need of it, unless they share it with SPIRV-Tools.
include(CheckLinkerFlag)
check_linker_flag(CXX "-static-libstdc++;-static-libgcc" PASSPROOF_HAS_STATIC_RUNTIME)

function(passproof_quick_start target)
  if(NOT PASSPROOF_HAS_STATIC_RUNTIME OR CMAKE_CXX_FLAGS MATCHES "-fsanitize|-stdlib")
    return()
  endif()
  if(TARGET SPIRV-Tools-static)
    get_target_property(kind SPIRV-Tools-static TYPE)
  endif()
  if(NOT kind STREQUAL "STATIC_LIBRARY")
    return()
  endif()
  if(NOT TARGET passproof_own_fmt)
    # A shared fmt would bring the shared C++ library back.
    set(source ${PROJECT_BINARY_DIR}/own_fmt.cpp)
    file(CONFIGURE OUTPUT ${source} CONTENT [[
#include <fmt/format-inl.h>
#if FMT_VERSION >= 90000 && FMT_VERSION < 110000
namespace fmt::detail {
template thousands_sep_result<char> thousands_sep_impl(locale_ref);
template char decimal_point_impl(locale_ref);
}
#endif
]])
    add_library(passproof_own_fmt OBJECT ${source})
    target_link_libraries(passproof_own_fmt PRIVATE fmt::fmt)
  endif()
  get_target_property(kind fmt::fmt TYPE)
  if(kind STREQUAL "SHARED_LIBRARY")
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:passproof_own_fmt>)
  endif()
  # So would these, which the linker leaves out once their archives have served.
  foreach(name icuuc icudata pugixml)
    find_library(PASSPROOF_STATIC_${name} lib${name}.a)
    list(APPEND archives ${PASSPROOF_STATIC_${name}})
  endforeach()
  if(NOT archives MATCHES "NOTFOUND")
    target_link_libraries(${target} PRIVATE ${archives} ${CMAKE_DL_LIBS})
  endif()
  target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed)
endfunction()
