passproof_helper(passproof-glslang-server main.cpp)
