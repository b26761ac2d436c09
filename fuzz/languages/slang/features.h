#pragma once

#include <string>

#include "passproof/fuzz/languages/shape/rewrite.h"

namespace passproof::fuzz::slang {

/// What stands for the rewrite: the features of the language that the source uses. Every pass of
/// Slang's rewrites much of the core library too, so its snapshots differ in too much.
Rewrite featuresOf(const std::string& text);

} // namespace passproof::fuzz::slang
