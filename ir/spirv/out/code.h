#pragma once

#include <unordered_map>

#include "passproof/ir/spirv/out/declarations.h"

namespace passproof::ir::spirv {

using FunctionIds = std::unordered_map<const Inst*, Id>;

/// Writes the instructions of one legalised function, other than its terminators.
class CodeWriter {
public:
  CodeWriter(Declarations& declarations, const FunctionIds& functions)
      : declarations_(declarations), writer_(declarations.writer()), functions_(functions) {}

  /// The `OpVariable`s, which all go at the top of the function.
  [[nodiscard]] const Words& variables() const { return variables_; }
  /// Where the next instructions go.
  void moveTo(Words& code) { code_ = &code; }

  Id value(Inst* inst);
  /// Gives a parameter of the function or of a block its id.
  Id bindParam(Inst* param);
  void write(Inst* inst);

private:
  Id emit(spv::Op opcode, Id type, Words operands);
  Words valuesOf(InstSpan insts);
  Id operation(const Inst& inst);
  Id lanewise(const Inst& inst);
  Id glsl(const Inst& inst, std::uint32_t instruction, std::size_t firstOperand);
  Id math(const Inst& inst);
  Id highProduct(const Inst& inst);
  Id access(const Inst& inst);
  void decorate(const Inst& inst, Id id);
  Id convert(Id value, const Shape& from, const Shape& to, const Inst& place);

  Pointer pointer(Inst* inst);
  Id accessChain(const Pointer& pointer);
  void variable(Inst* inst);
  void address(const Inst& inst);
  Id load(const Inst& inst);
  void store(const Inst& inst);

  // invocations.cpp
  Id setting(const Inst& place, std::uint64_t number);
  Id memoryScope(const Inst& place, std::uint64_t scope);
  Words withMemoryOperands(Words operands, const Inst& access);
  void barrier(const Inst& inst);
  Id atomic(const Inst& inst);
  Id collective(const Inst& inst);

  Declarations& declarations_;
  Writer& writer_;
  const FunctionIds& functions_;
  Words* code_ = nullptr;
  Words variables_;
  std::unordered_map<const Inst*, Id> values_;
  std::unordered_map<const Inst*, Pointer> pointers_;
};

} // namespace passproof::ir::spirv
