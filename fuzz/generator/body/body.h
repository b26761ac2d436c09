#pragma once

#include <cstddef>
#include <cstdint>

#include "passproof/fuzz/generator/body/cost.h"
#include "passproof/fuzz/generator/body/outputs.h"
#include "passproof/fuzz/generator/body/pool.h"
#include "passproof/fuzz/generator/body/slots.h"
#include "passproof/fuzz/generator/program.h"
#include "passproof/ir/builder.h"

namespace passproof::fuzz::generator {

/// The place in a function where the next instruction goes: what is in scope there, and the bytes
/// that decide what comes next. It knows no kind of statement or expression.
///
/// A function's maker constructs one, calls `writeStatements`, and then `finishFunction`.
class Body {
public:
  /// How much was in scope at some place.
  struct Mark {
    Pool::Mark pool;
    std::size_t slots, types, witnesses;
  };

  /// Puts the parameters in the pool, and starts the running sum.
  Body(Program& program, Environment environment, ByteSource& bytes, Inst* func);
  // Its parts refer to each other.
  Body(const Body&) = delete;
  Body& operator=(const Body&) = delete;

  Program& program() { return program_; }
  ir::Module& module() { return program_.module; }
  [[nodiscard]] const GeneratorSettings& settings() const { return program_.settings; }
  [[nodiscard]] const Features& features() const { return program_.features; }

  [[nodiscard]] Inst* func() const { return func_; }
  [[nodiscard]] bool isMain() const { return func_->decoration(Op::EntryPoint) != nullptr; }
  /// Resolved.
  [[nodiscard]] Inst* resultType() const;
  /// At the top level, before this function and any generics around it.
  [[nodiscard]] ir::Place placeForHelper() const;

  /// The bytes of the statement being written.
  ByteSource& source() { return source_; }
  /// Moves `source` on to the next slice of the function's bytes.
  void beginStatement();
  TypeChooser types() { return {program_, environment_, source_}; }

  ir::Builder& builder() { return builder_; }
  Inst* u32(std::uint32_t value);
  Pool& pool() { return pool_; }
  Slots& slots() { return slots_; }
  Cost& cost() { return cost_; }
  OwnOutputs& outputs() { return outputs_; }

  [[nodiscard]] const Environment& environment() const { return environment_; }
  void learn(Inst* table) { environment_.learn(table); }
  void learnType(Inst* type) { environment_.types.push_back(type); }
  [[nodiscard]] Mark mark() const;
  /// Takes all that came after `mark` out of scope.
  void forget(const Mark& mark);

  /// Whether any statement may return. None may while a barrier is still to come.
  [[nodiscard]] bool mayReturn() const { return mayReturn_; }
  void allowReturns(bool allowed) { mayReturn_ = allowed; }

  /// How deeply this place is nested.
  [[nodiscard]] std::uint32_t depth() const { return depth_; }
  template <typename Inside> void deeper(const Inside& inside) {
    ++depth_;
    inside();
    --depth_;
  }

private:
  void addParam(Inst* param);

  Program& program_;
  Environment environment_;
  Inst* func_;
  ByteSource& bytes_;
  ByteSource source_;
  ir::Builder builder_;
  Pool pool_;
  Slots slots_;
  Cost cost_;
  OwnOutputs outputs_;
  std::uint32_t depth_ = 0;
  bool mayReturn_ = true;
};

} // namespace passproof::fuzz::generator
