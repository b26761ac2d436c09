#pragma once

#include "passproof/ir/slang/in/body.h"

namespace passproof::ir::slang::in {

/// For other targets than SPIR-V, the body of a core function is a `GenericAsm`: a piece of text in
/// that language. This gives the function the meaning that it has for SPIR-V.
Value importIntrinsic(Body& body, const Node& func, const Term* scope, const Type& result);

} // namespace passproof::ir::slang::in
