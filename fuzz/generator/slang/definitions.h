#pragma once

#include <optional>
#include <vector>

#include "passproof/fuzz/generator/program.h"

// Where the rest of the generator asks what Slang allows, and for what Slang adds.

namespace passproof::fuzz::generator {

// Limits (limits.cpp). Each holds for anything in a program that is not for Slang.

/// Chooses the program's Slang features, and its others anew.
void chooseSlangFeatures(Program& program, ByteSource source);
bool admitsOperation(const Program& program, Op op);
/// As a field or an element.
bool admitsPart(const Program& program, Inst* type);
/// A function, or a method or constant of a table.
bool admitsUse(const Program& program, Inst* value);

// Types (types.cpp).

/// Enums, generic structs that do not use their arguments, and static members.
void addLookalikes(Program& program, ByteSource source);
Inst* optionalType(Program& program, Inst* content);
/// What a generic's type parameter is bound to.
Inst* chooseTypeArgument(TypeChooser types);
/// Of a generic's parameter, or of a constant requirement.
Inst* chooseConstantType(const Program& program, ByteSource& source);

// Interfaces (interfaces.cpp).

void addSlangRequirements(Program& program, ByteSource& source, Inst* interface);
/// An enum, a struct with no field, or one that holds an existential. Null leaves the choice open.
Inst* chooseSlangConformer(Program& program, ByteSource& source);
/// A constant for a table, which inside a generic may be computed from its parameters.
Inst* chooseTableConstant(const Program& program, ByteSource& source, Inst* table, Inst* type);

/// A generic table that has no entries yet, and some specialisations of it.
struct Family {
  Inst* table;
  Environment environment;
  std::vector<Inst*> instances;
};
/// For a generic struct over a number or a type, which its fields may not use.
Family declareFamily(Program& program, ByteSource& source, Inst* interface);
/// For every type that implements an earlier interface.
Family declareBlanket(Program& program, ByteSource& source, Inst* interface);

/// Structs and optionals that hold the interface's existentials, and functions that make them.
void addUsersOf(Program& program, ByteSource& source, Inst* interface);

} // namespace passproof::fuzz::generator
