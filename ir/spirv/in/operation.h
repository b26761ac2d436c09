#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "passproof/ir/builder.h"
#include "passproof/ir/spirv/in/float_rules.h"
#include "passproof/ir/spirv/in/index.h"

namespace passproof::ir::spirv {

/// One SPIR-V instruction that computes a value, while it is being translated. What it builds
/// gets the flags that the instruction's decorations and the entry point's modes call for. It
/// checks as much as it needs not to crash, and leaves the rest to the verifier.
class Operation {
public:
  struct Context {
    const Index& index;
    const FloatRules& rules;
    Builder& builder;
    /// The value of an id, and the type of one.
    std::function<Inst*(Id)> value;
    std::function<Inst*(Id)> type;
    /// Writes through a pointer, for the instructions that give a second result that way.
    std::function<void(Id, Inst*)> store;
  };

  Operation(const Context& context, const Instruction& source);

  [[nodiscard]] const Instruction& source() const { return source_; }
  [[nodiscard]] Module& module() const { return type_->module(); }
  /// Of the result.
  [[nodiscard]] Inst* type() const { return type_; }
  /// For `OpExtInst`, these count from the first argument.
  [[nodiscard]] Inst* operand(std::size_t index);
  [[nodiscard]] std::vector<Inst*> operands();

  /// The instruction as one opcode over its operands, with its wrap flags.
  Inst* direct(Op op);
  Inst* emit(Op op, Inst* type, InstSpan operands);
  /// A lanewise operation of its first operand's type, or a comparison.
  Inst* compute(Op op, InstSpan operands);
  Inst* select(Inst* condition, Inst* ifTrue, Inst* ifFalse);
  Inst* construct(Inst* type, InstSpan members);
  Inst* member(Inst* composite, std::uint32_t index);
  /// The lanes of a vector, the columns of a matrix, or a scalar itself.
  std::vector<Inst*> members(Inst* value);
  /// A scalar in each lane of the scalar or vector type `shape`.
  Inst* splat(Inst* scalar, Inst* shape);
  /// These refuse a type of the wrong kind.
  [[nodiscard]] Inst* integer(Inst* type, std::uint64_t bits) const;
  [[nodiscard]] Inst* real(Inst* type, double value) const;
  void store(Id pointer, Inst* value) const { context_.store(pointer, value); }
  /// Whether `value` is a NaN, with no leave to assume that it is not.
  Inst* isReallyNan(Inst* value);

  /// Says that the rest is a formula. Vulkan lets a formula be rearranged even under
  /// NoContraction, which only keeps it apart from its neighbours. Call it before `operand`.
  void beginFormula();
  /// Whether the module's modes or decorations say that NaNs of this type must be preserved.
  [[nodiscard]] bool preservesNans(Inst* type) const;
  /// Like `emit`, but no identity of the reals may take the operation away.
  Inst* apart(Op op, Inst* type, InstSpan operands);
  /// Refuses unless NaN, infinity and the sign of zero may be assumed away.
  void requireNoSpecials(Inst* type) const;
  /// Takes the result, and gives the instruction's value.
  Inst* finish(Inst* result);

private:
  [[nodiscard]] Flags floatFlags(Op op, Inst* type) const;
  Inst* towardZero(Op op);
  Inst* fence(Inst* value);
  void noteDemands(Op op, Inst* type);
  void recordDemands(InstSpan values);

  const Context& context_;
  const Instruction& source_;
  Inst* type_;
  bool relaxed_;
  /// See `FloatRules::demandsOn`.
  std::set<std::string> demands_;
  bool isFormula_ = false;
  /// By index, what stands for an `undef` operand.
  std::map<std::size_t, Inst*> settled_;
  bool tookWrapFlags_ = false;
  bool tookFloatFlags_ = false;
};

/// The key or index that picks a member of `type`; refuses one that is out of range.
Inst* stepInto(const Instruction& source, Inst* type, std::uint64_t index);

/// Translates an instruction that neither touches memory nor controls flow.
Inst* translateOperation(const Operation::Context& context, const Instruction& source);

// The parts of `translateOperation`. Each gives null for an instruction that is not of its kind.
Inst* translateArithmetic(Operation& operation);
/// A composite whose members are all `member`.
Inst* replicate(Builder& builder, const Instruction& source, Inst* type, Inst* member);
Inst* translateComposite(Operation& operation);
Inst* translateMatrix(Operation& operation);
Inst* translateGlsl(Operation& operation);

Inst* dotProduct(Operation& operation, Inst* left, Inst* right);
Inst* determinant(Operation& operation, Inst* matrix);
Inst* inverse(Operation& operation, Inst* matrix);

} // namespace passproof::ir::spirv
