#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "passproof/fuzz/generator/byte_source.h"
#include "passproof/fuzz/generator/generate.h"
#include "passproof/fuzz/generator/slang/features.h"
#include "passproof/fuzz/generator/workgroup/workgroup.h"
#include "passproof/ir/module.h"

// The generator makes definitions one after another, and each uses only earlier ones. So nothing
// recurses, even through a witness table, and every program can be lowered.

namespace passproof::fuzz::generator {

using ir::Inst;
using ir::Op;

/// Each program enables a random subset, so that rare combinations are not crowded out.
struct Features {
  bool generics, associatedTypes, genericTypes, existentials, muchDispatch, tableValues, com;
  bool loops, switches, earlyExits, multiLevelExits, manyNests;
  bool narrowIntegers, wideIntegers, signedIntegers, floats, vectors, algebra;
  bool pointers, globals, functionValues, unsizedArrays, exports, specConstants;
  bool workgroups, aliasedBuffers;
};

/// A table that says that a type implements an interface.
struct Witness {
  Inst* interface;
  Inst* type;
  Inst* table;
  /// Whether it may go into an existential. One that is built from a generic's parameters may not:
  /// the types behind that interface would have no end.
  bool boxable = true;
};

/// A function, or a generic that yields one.
struct Callable {
  Inst* definition;
  /// Roughly the most statements that one call runs.
  std::uint32_t cost;
};

/// What the code at some place may mention.
struct Environment {
  /// Structs, existentials and abstract types. A value of each can be made, or is at hand.
  std::vector<Inst*> types;
  std::vector<Witness> witnesses;
  /// Integers that are known outside functions, from 1 to 5.
  std::vector<Inst*> lengths;
  /// Other values from outside the function.
  std::vector<Inst*> values;
  std::vector<Callable> callables;

  /// Adds the witness of a table value, and those of its associated types and base interfaces.
  void learn(Inst* table, bool boxable = true);
};

/// The program so far.
struct Program {
  ir::Module& module;
  GeneratorSettings settings;
  Features features;
  Environment environment;
  Inst* input = nullptr;
  Inst* output = nullptr;
  /// If there is one, a second view of the output that every other access goes through.
  Inst* outputAlias = nullptr;
  std::uint32_t outputAccesses = 0;
  std::vector<Inst*> globals;
  std::vector<Inst*> interfaces;
  /// Generics over one type that yield a struct.
  std::vector<Inst*> genericStructs;
  /// For each interface's id, the cost of its dearest method.
  std::map<std::uint32_t, std::uint32_t> methodCosts;
  SlangState slang;
  Workgroup workgroup;
  std::uint32_t names = 0;

  /// `stem` with a number that no other name has.
  std::string freshName(const std::string& stem) { return stem + std::to_string(++names); }
  [[nodiscard]] ir::Place top() const { return ir::atEnd(module.root()); }
  /// A storage buffer in set 0.
  Inst* addBuffer(std::string name, Inst* contents, std::uint32_t binding) const;
};

// Types and constants (data.cpp).

/// Chooses types for one place in the program.
struct TypeChooser {
  Program& program;
  const Environment& environment;
  ByteSource& source;

  Inst* integer();
  Inst* scalar();
  /// A scalar or a vector.
  Inst* arithmetic();
  Inst* array();
  /// Any type of data that is small enough.
  Inst* data();
  /// One with no existential or abstract type in it.
  Inst* plain();
  /// A new struct, with `first` as its first field if that is given.
  Inst* newStruct(ir::Place place, Inst* first = nullptr);
};

/// Bits for an integer of this width, most often at a boundary.
std::uint64_t boundaryBits(ByteSource& source, unsigned width);
/// A constant of a plain type.
Inst* chooseConstant(const Program& program, ByteSource& source, Inst* type);
bool isPlain(Inst* type);
bool isComposite(Inst* type);

// Definitions (interfaces.cpp, functions.cpp). Each adds what it makes to the program's
// environment.

/// An interface with all its implementations.
void addInterface(Program& program, ByteSource& source);
/// A COM interface, and a function that dispatches through it.
void addComInterface(Program& program, ByteSource& source);
void addFunction(Program& program, ByteSource& source, std::uint32_t statements);
/// With `showcase`, it is sure to take an array and to look a method up.
void addGenericFunction(Program& program, ByteSource& source, std::uint32_t statements,
                        bool showcase);
void addMain(Program& program, ByteSource& source, std::uint32_t statements);

} // namespace passproof::fuzz::generator
