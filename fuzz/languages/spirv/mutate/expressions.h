#pragma once

#include "passproof/fuzz/languages/spirv/mutate/editor.h"

namespace passproof::fuzz::spirv_edits {

/// One at a boundary, or for which some identity holds. Floats are small and exact.
Id specialConstant(Editor& editor, Number number);

/// Passes what a shader stores to the outside through expressions of the kind that folders match:
/// two or three related operations, on special constants and on the value that was stored. Each is
/// defined on all inputs. `percent` is the odds for each store.
Words graftExpressions(const Words& words, ByteSource source, unsigned percent);

} // namespace passproof::fuzz::spirv_edits
