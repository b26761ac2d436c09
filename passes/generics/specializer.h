#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "passproof/ir/module.h"

namespace passproof::passes {

/// Walks the definitions that the external ones lead to, instantiating generics on the way. It
/// never edits a generic and erases no definition, so its user sweeps up afterwards.
///
///     while (ir::Inst* definition = specializer.next()) ...
class Specializer {
public:
  /// A copy of a struct, table or interface is not the one that its generic gives at run time. So
  /// `Everything` is only for when no generic will be left.
  enum class Reach : std::uint8_t { Functions, Everything };

  Specializer(ir::Module& module, Reach reach);

  /// Specialises one more top-level definition and returns it; null when none is waiting. What it
  /// refers to is queued at the next call, so the caller may edit it first.
  ir::Inst* next();
  [[nodiscard]] bool hasChanged() const { return hasChanged_; }

  /// `value` with its known specialisations and lookups replaced by what they give. Equal arguments
  /// always give the same instance. Throws `ir::Error` if instances beget instances without end.
  ir::Inst* normalize(ir::Inst* value);

  /// Queues the definitions that `value` is or mentions.
  void require(ir::Inst* value);
  /// Keeps `next` from ever giving this definition.
  void skip(const ir::Inst& definition) { seen_.insert(definition.id()); }
  /// Counts what is instantiated from now on as caused by this definition.
  void workFor(const ir::Inst& definition) { depth_ = depths_[&definition]; }
  /// Sets a copy of this function aside to specialise on arguments, so that it can be edited.
  void preserve(ir::Inst* func);
  void dropPreserved();

private:
  using Key = std::vector<std::uint32_t>;

  ir::Inst* normalizeHoistable(ir::Inst* value);
  ir::Inst* evaluate(ir::Inst* pure);
  bool canInstantiate(const ir::Inst& generic);
  ir::Inst* instantiate(ir::Inst* generic, const std::vector<ir::Inst*>& arguments);
  void adopt(ir::Inst* copy, const ir::Inst& cause);
  void rewriteFunction(ir::Inst* func);
  void sinkOperands(ir::Inst* user);
  void specializeCall(ir::Inst* call);
  ir::Inst* bindParams(ir::Inst* func, const std::vector<ir::Inst*>& known);
  void requireOperands(const ir::Inst& user);

  ir::Module* module_;
  Reach reach_;
  bool hasChanged_ = false;
  std::vector<ir::Inst*> waiting_;
  ir::Inst* current_ = nullptr;
  std::unordered_set<std::uint32_t> seen_;

  std::unordered_map<const ir::Inst*, ir::Inst*> normalForms_;
  std::map<Key, ir::Inst*> instances_;
  std::unordered_map<const ir::Inst*, bool> makesOnlyFunctions_;
  std::unordered_map<const ir::Inst*, ir::Inst*> preserved_;

  /// How many instantiations, each caused by the one before, led to a definition.
  std::unordered_map<const ir::Inst*, std::uint32_t> depths_;
  std::uint32_t depth_ = 0;
  std::uint32_t depthLimit_;
  std::uint32_t nesting_ = 0;
};

} // namespace passproof::passes
