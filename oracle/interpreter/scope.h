#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "passproof/oracle/interpreter/emitter.h"
#include "passproof/oracle/interpreter/routines.h"

namespace passproof::oracle {

/// Where the values are that the instruction being translated can name.
class Scope {
public:
  Scope(const ir::Module& module, Statics& statics, const Interface& interface, Emitter& emitter,
        Routines& routines)
      : statics_(statics), interface_(interface), emitter_(emitter), routines_(routines),
        numbers_(module.idBound()) {}

  [[nodiscard]] Statics& statics() { return statics_; }
  [[nodiscard]] const Interface& interface() const { return interface_; }
  [[nodiscard]] Emitter& emitter() { return emitter_; }
  [[nodiscard]] Routines& routines() { return routines_; }
  [[nodiscard]] Body& body() { return *body_; }
  [[nodiscard]] Environment environment() const { return environment_; }

  void enter(Body& body, Environment environment) {
    body_ = &body;
    environment_ = environment;
  }
  /// Gives the body a slot for each value of its function, and a label for each block.
  void numberBody();
  void startInstruction(const ir::Inst& inst);

  /// Rises along a block.
  [[nodiscard]] std::uint32_t numberOf(const ir::Inst& inst) const { return numbers_[inst.id()]; }
  Slot& slotOf(const ir::Inst& value) { return body_->slots[numberOf(value)]; }
  Label& labelOf(const ir::Inst& block) { return body_->labels[numberOf(block)]; }

  const Type& typeOf(const ir::Inst& value);
  /// May emit steps, to work the value out.
  Slot operand(const ir::Inst& value);
  Slot operand(const ir::Inst& inst, std::size_t index) { return operand(*inst.operand(index)); }
  /// Cells for a value that more than one piece of code will write, each by `assign`.
  Slot reserve(const ir::Inst& value);
  void assign(const Slot& destination, Slot value);

private:
  Slot outerValue(const Static& value);

  Statics& statics_;
  const Interface& interface_;
  Emitter& emitter_;
  Routines& routines_;
  Body* body_ = nullptr;
  Environment environment_ = nullptr;
  /// By instruction: its place in its body's slots or labels.
  std::vector<std::uint32_t> numbers_;
  /// By `Static::index`.
  std::vector<Slot> constants_;
  /// The values outside functions that the current instruction has already worked out.
  std::map<std::uint32_t, Slot> outerValues_;
  unsigned outerDepth_ = 0;
};

} // namespace passproof::oracle
