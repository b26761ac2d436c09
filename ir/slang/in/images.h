#pragma once

#include <utility>

#include "passproof/ir/slang/in/body.h"
#include "passproof/ir/slang/in/excerpt.h"

namespace passproof::ir::slang::in {

/// The texture and the sampler of a combined one. Both are itself, if it has one binding.
std::pair<Value, Value> halvesOf(const Value& combined);

// `imageSubscript` gives a pointer to a texel, which means something only where it is used. In each
// of these, it is the first operand.
bool isTexel(const Node& pointer);
Value loadTexel(const Operation& operation);
/// For `store` and `swizzledStore`.
Value storeTexel(const Operation& operation);
/// The id of an `OpImageTexelPointer`.
spirv::Id texelPointer(const Operation& operation, Excerpt& excerpt);

} // namespace passproof::ir::slang::in
