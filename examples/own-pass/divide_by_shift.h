#pragma once

#include <passproof/pass.h>

/// Divides by a power of two with a shift, which is cheaper.
passproof::Changed divideByShift(passproof::ir::Module& module);
