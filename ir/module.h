#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "passproof/ir/inst.h"

namespace passproof::ir {

/// Owns a tree of instructions, and keeps each hoistable value unique and in its outermost scope.
///
/// Asking for a type can intern a hoistable value, even through a const module. One that nothing
/// uses has no meaning and is never printed. So a module is not for two threads at once.
class Module {
public:
  Module();
  Module(Module&& other) noexcept;
  Module& operator=(Module&& other) noexcept;
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module();

  /// The `Op::Module` instruction, whose children are the top-level definitions.
  [[nodiscard]] Inst* root() const;
  /// Every function, including those inside generics.
  [[nodiscard]] std::vector<Inst*> funcs() const;
  /// The top-level functions that are entry points or exported.
  [[nodiscard]] std::vector<Inst*> roots() const;
  /// The top-level definition with this name, or null.
  [[nodiscard]] Inst* find(std::string_view name) const;

  [[nodiscard]] std::uint32_t idBound() const;
  /// Null once that instruction is gone.
  [[nodiscard]] Inst* byId(std::uint32_t id) const;
  /// Like `byId`, but a hoistable value that was merged into an equal one gives the survivor.
  [[nodiscard]] Inst* follow(std::uint32_t id) const;

  /// Makes an instruction that is not hoistable. An operand may be null until it is set.
  Inst* create(Place place, Op op, Inst* type = nullptr, InstSpan operands = {});
  /// Finds or makes a hoistable value. Only constants take a `type`.
  Inst* intern(Op op, InstSpan operands = {}, Inst* type = nullptr, std::uint64_t bits = 0);
  Inst* string(std::string_view text);

  /// Makes every use of `old`, as an operand or a type, use `replacement`. Hoistable users move to
  /// their new scope, or merge with an equal value and are freed; that can cascade. Hold them
  /// through `Ref` or `snapshot`. A hoistable `replacement` must not depend on `old`.
  void replaceUses(Inst* old, Inst* replacement);
  /// `replaceUses`, then `erase`.
  void replace(Inst* old, Inst* replacement);
  /// Sets one operand of any instruction and returns that instruction, or what it merged into.
  /// Every user of a hoistable `user` sees the change.
  Inst* replaceOperand(Inst* user, std::size_t index, Inst* value);

  /// Frees an instruction, all beneath it, and the hoistable values that depend on those. Nothing
  /// else may still use them. The memory is really freed, so AddressSanitizer sees a later access.
  void erase(Inst* inst);
  /// The same for a group whose members may use each other.
  void eraseAll(InstSpan insts);

private:
  friend class Inst;
  struct State;

  Inst* allocate(Op op, Inst* type, InstSpan operands);
  Inst* reintern(Inst* inst);
  void forget(Inst* inst);
  void rehome(Inst* inst);
  void rehomeUsers(const Inst& inst);
  void adoptInstructions();

  std::unique_ptr<State> state_;
};

/// The innermost of the scopes of these values: where a hoistable value over them belongs.
Inst* homeScope(const Inst& hoistable);

} // namespace passproof::ir
