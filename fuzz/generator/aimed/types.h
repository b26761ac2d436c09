#pragma once

#include "passproof/fuzz/generator/aimed/world.h"

// Types, and constants of them.

namespace passproof::fuzz::aimed {

Inst* integerType(Context& at);
Inst* scalarType(Context& at);
/// A scalar or a vector.
Inst* numberType(Context& at);
Inst* arrayOf(Context& at, Inst* element);
/// A new array, struct, vector or matrix, of types that are in scope. A struct goes to `place`.
Inst* compositeType(Context& at, ir::Place place);
Inst* newStruct(Context& at, ir::Place place);
/// A struct with padding: integers of all widths, and structs of them to `depth` levels.
Inst* raggedType(Context& at, unsigned depth);
/// Another type of the same shape, or `type` itself if there can be none.
Inst* lookalike(Context& at, Inst* type);
/// One of those in scope.
Inst* dataType(Context& at);

bool hasParts(Inst* type);
/// The types of its fields, or its one type of element.
std::vector<Inst*> partTypes(Inst* type);
/// Whether it is made of numbers alone, is the same everywhere, and has a known size.
bool fitsBuffer(Inst* type);

/// One that is unlike most others in the program. Null if the type has none but `zero`.
Inst* constantOf(Context& at, Inst* type);
/// An index, in one of the ways to spell it.
Inst* indexConstant(Context& at, std::uint32_t index);
/// Mostly `number`, but sometimes an integer that differs from it only in one bit of its upper
/// half.
Inst* nearLiteral(Context& at, Inst* type, std::uint64_t number);

} // namespace passproof::fuzz::aimed
