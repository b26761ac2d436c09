#pragma once

#include <cstdint>
#include <map>
#include <set>

#include "passproof/ir/module.h"

namespace passproof::ir::slang::out {

/// The ids of the variables, parameters and globals that some code may read and write.
struct Effects {
  std::set<std::uint32_t> reads;
  std::set<std::uint32_t> writes;
  /// Whether it opens an existential, for which Slang makes a hidden variable.
  bool opens = false;

  void add(const Effects& other);
  /// Whether the order of the two matters.
  [[nodiscard]] bool conflictsWith(const Effects& other) const;
  bool operator==(const Effects&) const = default;
};

/// Knows what each function may do to globals.
class EffectFinder {
public:
  explicit EffectFinder(const Module& module);

  /// Of one instruction, without those of its operands.
  [[nodiscard]] Effects of(const Inst& inst) const;
  /// Refuses a call whose `inout` arguments overlap each other, or what the callee can name. Slang
  /// leaves that undefined.
  void requireNoAliasing(const Inst& call) const;

private:
  [[nodiscard]] Effects ofCallee(Inst* callee) const;

  /// By the id of a function, or of a key: all the methods under it.
  std::map<std::uint32_t, Effects> summaries_;
};

} // namespace passproof::ir::slang::out
