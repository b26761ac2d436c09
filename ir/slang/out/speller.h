#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "passproof/ir/module.h"
#include "passproof/ir/slang/out/expression.h"

namespace passproof::ir::slang::out {

/// Spells what is the same throughout a module: names, types, constants and pure operations.
///
/// Tables are never spelled. A type has one conformance to an interface, which Slang finds itself.
class Speller {
public:
  explicit Speller(const Module& module);

  // Names and types (speller.cpp).

  /// Of a definition, a key or a generic's parameter.
  [[nodiscard]] std::string name(const Inst& inst) const;
  [[nodiscard]] bool isTaken(const std::string& name) const { return taken_.contains(name); }
  std::string type(Inst* type);
  /// A struct, interface or function, with its generic arguments.
  std::string reference(Inst* value);
  /// `<T : I, let N : uint>` for a definition inside generics, else nothing.
  std::string genericParams(const Inst& definition);
  /// ` where ...` for the constraints that `genericParams` has no place for.
  std::string whereClauses(const Inst& definition);
  /// Whether existentials of this type are tested for being empty, and so are `Optional`s.
  [[nodiscard]] bool mayBeEmpty(Inst* type) const;

  // Constants (constants.cpp).

  /// A value that is known outside any function.
  Expression value(Inst* value);
  /// Slang has no undefined values, nor empty existentials. Any value refines those.
  Expression zero(Inst* type);
  Expression construction(Inst* type, std::vector<Expression> members);
  Expression existential(Inst* type, Inst* contentType, const Expression& content);
  /// The values of an enum that have been spelled so far, as `A = 1`.
  std::vector<std::string> enumerators(Inst* type);

  // Operations (operations.cpp).

  /// A lanewise operation, a `bitcast`, a `select` or a `construct`.
  Expression operation(const Inst& inst, std::vector<Expression> operands);
  /// One step of a path into a value of this type. `index` is unused for a key.
  Expression member(const Expression& subject, Inst* type, Inst* step, const Expression& index);

private:
  void chooseName(const Inst& inst);
  [[nodiscard]] std::vector<Inst*> spelledParams(const Inst& definition) const;
  std::string openedType(Inst* type);
  std::string genericArgument(Inst* argument);
  Expression scalar(Inst* type, std::uint64_t bits);
  Expression enumerator(Inst* type, std::uint64_t bits);
  Expression someExistential(Inst* type);
  Expression cast(const Expression& value, Inst* from, Inst* to);
  Expression integerOperation(const Inst& inst, std::vector<Expression> operands);
  Expression conversion(const Inst& inst, const Expression& operand);

  const Module* module_;
  std::map<std::uint32_t, std::string> names_;
  std::set<std::string> taken_;
  /// Generic parameters that some call binds to an opened type.
  std::set<std::uint32_t> inferred_;
  std::set<std::uint32_t> testedInterfaces_;
  std::map<std::uint32_t, std::vector<std::uint64_t>> enumerators_;
  std::set<std::uint32_t> beingZeroed_;
};

} // namespace passproof::ir::slang::out
