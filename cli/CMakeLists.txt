passproof_layer(cli passproof_fuzz EXCEPT main)

# Parsing the arguments takes no time, and optimising CLI11 takes a lot. So does reading it twice.
add_library(passproof_main OBJECT main/arguments.cpp main/main.cpp main/reference.cpp)
set_target_properties(passproof_main PROPERTIES UNITY_BUILD ON)
target_link_libraries(passproof_main PRIVATE passproof_cli fmt::fmt)

target_compile_definitions(passproof_main PRIVATE PASSPROOF_VERSION="${PROJECT_VERSION}")
target_compile_options(passproof_main PRIVATE -O0)
passproof_warnings(passproof_main)

# The linker keeps the first copy of an inline function, so the optimised ones go first.
set(objects passproof_ir passproof_oracle ${PASSPROOF_FUZZ_LAYERS} passproof_main)
list(TRANSFORM objects REPLACE ".+" "$<TARGET_OBJECTS:\\0>")
add_executable(passproof ${objects})
passproof_quick_start(passproof)
target_link_libraries(passproof PRIVATE passproof_cli fmt::fmt)
get_property(helpers GLOBAL PROPERTY PASSPROOF_HELPERS)
add_dependencies(passproof passproof-worker passproof-targets ${helpers})
passproof_export(passproof passproof)
