#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "passproof/ir/spirv/reader.h"

// SPIR-V that can be edited on its own instructions, and so keeps the spellings that importing and
// emitting it would lose.

namespace passproof::ir::spirv::editing {

using Words = std::vector<std::uint32_t>;

struct Instruction {
  spv::Op op = spv::Op::OpNop;
  Id type = 0;
  Id result = 0;
  /// The words after those two.
  Words operands;
  /// Which of them are ids.
  std::vector<std::size_t> idSlots;
  /// It is newer than the linked grammar, so any of its words may be an id, and none is changed.
  bool opaque = false;
  bool erased = false;

  /// One whose operands are all ids.
  static Instruction over(spv::Op op, Id type, Id result, Words ids);

  [[nodiscard]] bool is(spv::Op other) const { return op == other && !erased; }
  [[nodiscard]] Words ids() const;
  /// It only says something about its first operand, and goes when that does.
  [[nodiscard]] bool isAnnotation() const;
  [[nodiscard]] bool isTerminator() const;
  /// The control mask of a function or a construct; otherwise null.
  [[nodiscard]] const std::uint32_t* hint() const;
  void dropOperands(std::size_t first, std::size_t count);
};

/// A list of instructions whose indices stay as they are while it is edited.
class Module {
public:
  /// Throws `ir::Error`.
  explicit Module(std::span<const std::uint32_t> words);

  /// Erased ones too, and at the end those that were added.
  std::deque<Instruction> all;

  [[nodiscard]] bool isInFunction(std::size_t index) const {
    return index >= firstFunction_ && index < firstAdded_;
  }
  /// An `OpNop` if there is none.
  [[nodiscard]] const Instruction& definition(Id id) const;
  [[nodiscard]] std::size_t indexOf(Id id) const;
  /// As it was before any edit.
  [[nodiscard]] bool wasUsed(Id id) const { return used_.contains(id); }
  /// The nearest index up to this one that holds `op`.
  [[nodiscard]] std::size_t enclosing(std::size_t index, spv::Op op) const;

  /// As the header has it.
  [[nodiscard]] std::uint32_t version() const { return header_.at(1); }

  Id newId();
  /// Adds a last declaration, with a new id unless it has one.
  Id append(Instruction declaration);
  /// Adds an instruction before the one with this index: after those that were added there
  /// already, or before them.
  void insert(std::size_t place, Instruction instruction);
  void insertFirst(std::size_t place, Instruction instruction);
  /// Finds or adds a type or constant.
  Id declare(Instruction declaration);
  [[nodiscard]] bool hasConstants(Id type) const;
  [[nodiscard]] bool isScalar(Id type) const;
  /// Only a scalar can be anything but 0.
  Id constant(Id type, bool isOne);
  /// Erases an instruction. Its users get `replacement`, or zero if that is 0, in `finish`.
  void replace(std::size_t index, Id replacement);
  /// Moves the instructions from `first` up to `end` to an earlier place. This does change indices.
  void moveBack(std::size_t first, std::size_t end, std::size_t place);

  /// Ends the edits. With `sweeps`, erases what they left unused.
  void finish(bool sweeps);
  /// Numbers the ids afresh, in order, unless some are not known to be ids.
  void renumber();
  [[nodiscard]] Words words() const;

private:
  [[nodiscard]] Words needsOf(const Instruction& instruction) const;
  std::size_t keep(Instruction instruction);
  void applyReplacements();
  void sweep();
  void dropStaleMentions();

  Words header_;
  std::size_t firstFunction_ = 0;
  std::size_t firstAdded_ = 0;
  std::unordered_map<Id, std::size_t> definitions_;
  /// For an index, those of the instructions that go before it.
  std::unordered_map<std::size_t, std::deque<std::size_t>> inserted_;
  std::vector<std::size_t> appended_;
  std::unordered_set<Id> used_;
  std::unordered_map<Id, Id> replacements_;
  Instruction none_;
};

} // namespace passproof::ir::spirv::editing
