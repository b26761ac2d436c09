passproof_helper(passproof-slang-server main.cpp)
