#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "passproof/oracle/interpreter/code.h"
#include "passproof/oracle/statics/interface.h"

namespace passproof::oracle {

/// Where a run finds an input that is not a buffer.
struct InputCells {
  const Port* port = nullptr;
  const Type* type = nullptr;
  std::uint32_t at = 0;
  /// Of a spec constant: the cell that says whether the input has it.
  std::uint32_t isGiven = 0;
};

struct SharedCells {
  std::uint32_t at = 0;
  std::vector<Leaf> leaves;
  /// For each leaf, whether anything in the module may read it.
  std::vector<bool> isRead;
};

/// Turns one entry point into `Code`, a function instance at a time, as a run first needs each.
/// What it cannot translate becomes a step that throws `ir::Unsupported` if it is reached.
class Translator {
public:
  Translator(const ir::Inst& entry, Statics& statics, const Interface& interface, Code& code);

  /// A run starts at step 0, with these filled in, and ends with its result at `resultCells`.
  [[nodiscard]] const std::vector<InputCells>& inputs() const { return inputs_; }
  [[nodiscard]] std::uint32_t resultCells() const { return result_; }
  /// In the order of `Interface::outputs`, and of `Interface::shared`.
  [[nodiscard]] const std::vector<TypedCells>& outputs() const { return outputs_; }
  [[nodiscard]] const std::vector<SharedCells>& shared() const { return shared_; }

  void translateRoutine(std::uint32_t routine);
  std::uint32_t makeTwin(std::uint32_t routine);
  /// The first step of a site's instruction, for one value of what it depends on.
  std::uint32_t translateSite(std::uint32_t site, const Static& value);
  /// Cells that stay for as long as the code does.
  std::uint32_t allocate(std::uint64_t count);

private:
  /// Where a value is.
  struct Slot {
    std::uint32_t at = 0;
    /// Whether the cells already hold the value, and always will.
    bool isConstant = false;
    /// Null if that depends on the run; then the one cell says where the value is.
    const Type* type = nullptr;
    /// Of what a pointer into a buffer points to.
    MatrixLayout matrix;
  };
  struct Label {
    std::uint32_t step = 0;
    /// 1 + the loop that the block is the header of.
    std::uint32_t loop = 0;
    bool isReached = false;
  };
  /// What is kept of a routine, so that its sites can be translated later.
  struct Body {
    const Static* function = nullptr;
    std::vector<MatrixLayout> matrices;
    std::vector<Slot> slots;
    std::vector<Label> labels;
  };
  struct Suspended {
    Body* body = nullptr;
    const ir::Inst* inst = nullptr;
    const ir::Inst* runtimeValue = nullptr;
    Environment environment = nullptr;
    /// Where the code goes on after the instruction.
    std::uint32_t resume = 0;
  };
  struct PendingEdge {
    std::uint32_t step = 0;
    std::uint32_t Step::* field = nullptr;
    const ir::Inst* block = nullptr;
  };
  /// Thrown when an instruction always has undefined behaviour.
  struct AlwaysTraps {
    TrapCause cause;
  };

  // translator.cpp: routines, sites and operands.
  void translateStart(const ir::Inst& entry);
  void initialize(const ir::Inst& global);
  std::uint32_t routineFor(const Static& function, std::vector<MatrixLayout> matrices);
  void number(const ir::Inst& func);
  template <typename Translate> bool guarded(const ir::Inst& inst, Translate action);
  bool translateInstruction(const ir::Inst& inst);
  const ir::Inst* firstUnbound(const ir::Inst& inst);
  void suspend(const ir::Inst& inst, const ir::Inst& runtimeValue, std::uint32_t resume);
  Slot& slotOf(const ir::Inst& value) { return body_->slots[numbers_[value.id()]]; }
  Slot reserve(const ir::Inst& value);
  void assign(const Slot& destination, Slot value);
  Slot operand(const ir::Inst& value);
  Slot operand(const ir::Inst& inst, std::size_t index) { return operand(*inst.operand(index)); }
  Slot outerValue(const Static& value);
  Slot makeOuterValue(const Static& value);
  Slot global(const Static& value, const Type& type);
  Slot specConstant(const ir::Inst& spec, const Type& type);
  const Type& typeOf(const ir::Inst& value);

  // translate_values.cpp
  std::uint32_t emit(Step step);
  Slot fresh(const Type& type);
  Slot constant(const Type& type, std::uint64_t bits);
  Slot copyOf(const Slot& value);
  void copy(std::uint32_t to, const Slot& value);
  void undefine(const Slot& slot, std::uint32_t source);
  Slot relax(const Slot& value);
  Slot translateValue(const ir::Inst& inst);
  Slot translateOther(const ir::Inst& inst, const Type& type);
  Slot lanewise(const ir::Inst& inst, const Type& type);
  Slot select(const ir::Inst& inst, const Type& type);
  Slot construct(const ir::Inst& inst, const Type& type);
  Slot splat(const Slot& element, const Type& type);
  Slot bitcast(const Slot& value, const Type& type);
  void pack(const Slot& value, std::uint32_t words);
  Slot unpack(std::uint32_t words, const Type& type);
  static Slot retyped(Slot value, const Type& type);

  // translate_memory.cpp
  [[nodiscard]] bool isFilledFirst(const ir::Inst& variable) const;
  Slot variable(const ir::Inst& inst, const Type& type);
  Slot pointerTo(const Slot& value);
  Slot walk(const ir::Inst& inst, std::size_t firstStep, Slot pointer, bool inBuffer);
  Slot offset(Slot pointer, std::uint64_t amount);
  Slot extract(const ir::Inst& inst, const Type& type);
  Slot insert(const ir::Inst& inst);
  Slot length(const Slot& value, const Type& type);
  Slot loadLocal(const Slot& pointer, const Type& type);
  void storeLocal(const Slot& pointer, const Slot& value);
  Slot load(const ir::Inst& inst, const Type& type);
  void store(const ir::Inst& inst);
  void accessBuffer(Action action, const Slot& pointer, const Slot& value, ir::Flags flags);

  // translate_outside.cpp
  void placeResults();
  Slot translateExternal(const ir::Inst& inst);

  // translate_control.cpp
  Label& labelOf(const ir::Inst& block) { return body_->labels[numbers_[block.id()]]; }
  void translateReachedBlocks();
  void reach(const ir::Inst& block);
  void link(std::uint32_t step, std::uint32_t Step::* field, const ir::Inst& block);
  void translateTerminator(const ir::Inst& inst);
  void branch(const ir::Inst& inst, std::size_t firstArgument);
  void translateSwitch(const ir::Inst& inst);
  Slot call(const Static& function, const std::vector<Slot>& arguments, const Type& type);
  Slot call(const ir::Inst& inst, const Type& type);

  Statics& statics_;
  const Interface& interface_;
  Code& code_;
  std::vector<InputCells> inputs_;
  std::vector<TypedCells> outputs_;
  std::vector<SharedCells> shared_;
  std::uint32_t result_ = 0;

  /// By instruction: its place in its body's slots or labels.
  std::vector<std::uint32_t> numbers_;
  std::deque<Body> bodies_;
  /// By `Static::index`.
  std::vector<Slot> constants_;
  std::map<std::uint32_t, std::vector<std::uint32_t>> routines_;
  std::vector<Suspended> suspended_;

  Body* body_ = nullptr;
  Environment environment_ = nullptr;
  const ir::Inst* origin_ = nullptr;
  /// The values outside functions that the current instruction has already worked out.
  std::map<std::uint32_t, Slot> outerValues_;
  unsigned outerDepth_ = 0;
  /// Where the latest block starts. No step there may be joined to the one before it.
  std::uint32_t latestLabel_ = 0;
  std::vector<const ir::Inst*> reached_;
  std::vector<PendingEdge> pendingEdges_;
};

} // namespace passproof::oracle
