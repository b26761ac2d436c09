#pragma once

#include <cstdint>

#include "passproof/fuzz/generator/body/body.h"

// Calls of functions and generics, and their arguments.

namespace passproof::fuzz::generator {

/// The most statements that the calls at one place may run, which keeps running time linear in
/// the program's size.
inline constexpr std::uint32_t kDearestCall = 100;

/// Specialises until a function comes out. A table parameter follows the type that it is about.
/// Null if no table fits.
Inst* instantiate(Body& body, Inst* generic, const Witness* preferred = nullptr);
/// Calls with `self`, if given, as the first argument. Null if there is no result, or no call.
Inst* invoke(Body& body, Inst* callee, std::uint32_t cost, Inst* self = nullptr);
/// A statement that calls it, perhaps twice.
void callFunction(Body& body, const Callable& callable);
void callStatement(Body& body);

} // namespace passproof::fuzz::generator
