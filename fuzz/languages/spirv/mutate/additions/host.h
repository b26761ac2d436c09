#pragma once

#include "passproof/fuzz/languages/spirv/mutate/editor.h"
#include <functional>
#include <string_view>

namespace passproof::fuzz::spirv_edits {

/// A generated module that something is being added to.
class Host {
public:
  /// `binding`, in set 1, is the first of two that are this addition's own.
  Host(Editor& edited, std::uint32_t binding);

  Editor& editor;

  /// Those of `LocalSize`.
  [[nodiscard]] std::uint32_t rows() const { return rows_; }
  [[nodiscard]] bool hasOneInvocation() const { return columns_ * rows_ == 1; }
  [[nodiscard]] Id main() const { return main_; }
  /// The extra words of a decoration, if `target` has it.
  [[nodiscard]] std::optional<Words> decoration(Id target, spv::Decoration kind) const;

  // Declarations.
  void require(spv::Capability capability, std::string_view extension);
  void addMode(spv::ExecutionMode mode, const Words& operands = {});
  void decorate(Id target, spv::Decoration kind, const Words& operands = {});
  /// Words or floats, 4 bytes apart. A length of 0 is left to run time.
  Id arrayOf(Number element, std::uint32_t length);
  /// A `Block` whose members are 8 bytes apart.
  Id blockOf(const Words& members);
  Id variable(spv::StorageClass storage, Id type);
  /// A variable on the next binding.
  Id resource(spv::StorageClass storage, Id type);
  /// A variable of `main`.
  Id local(Id type);

  // Code.
  /// From now on it writes at the start of `main`, where all invocations are together.
  void writeAtStart();
  /// Stands in turn at some of the stores of a word to a buffer, and at the last one in `main`.
  /// `edit` is given the word, and may replace it.
  void atStores(bool onlyInMain, const std::function<void(Id& stored)>& edit);
  /// Writes `inside` under a test of one bit of `word`, or just as it is.
  void perhapsGuarded(Id word, const std::function<void()>& inside);
  Id constant(std::uint32_t value) { return editor.splat({}, value); }
  Id compute(spv::Op op, Id left, Id right) { return editor.emit(op, Number(), {left, right}); }
  Id masked(Id word, std::uint32_t mask) {
    return compute(spv::Op::OpBitwiseAnd, word, constant(mask));
  }
  /// Numbers the invocations of a dispatch from 0.
  Id place();
  /// One of four indices that are this invocation's own.
  Id ownIndex();
  /// Stores a float to a buffer of its own, since what depended on it could not be judged exactly.
  void report(Id value);

private:
  [[nodiscard]] std::size_t firstOf(const std::function<bool(const Instruction&)>& matches) const;
  [[nodiscard]] std::size_t firstLabelOfMain() const;
  [[nodiscard]] bool storesWordToBuffer(const Instruction& store) const;
  void annotate(spv::Op op, Words operands);

  Module& module_;
  std::uint32_t binding_;
  /// How many instructions there were at first.
  std::size_t end_;
  Id main_ = 0;
  std::uint32_t columns_ = 1;
  std::uint32_t rows_ = 1;
  Id reports_ = 0;
};

} // namespace passproof::fuzz::spirv_edits
