#pragma once

#include "passproof/fuzz/generator/byte_source.h"
#include "passproof/fuzz/languages/program.h"
#include "passproof/ir/module.h"

namespace passproof::fuzz {

/// A valid module that is much like this IR text, but need not compute the same. It is the text's
/// own module if no edit will do. Throws `ir::Error` unless the text is valid.
ir::Module mutantOfIr(const Program& text, ByteSource source);

} // namespace passproof::fuzz
