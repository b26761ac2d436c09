#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "passproof/passes/support/rewrite.h"

namespace passproof::passes {

/// Payload types whose sizes are not known until the whole program has been seen. Until then, each
/// is a struct of its own.
class Payloads {
public:
  explicit Payloads(ir::Module& module) : module_(&module) {}

  /// For the values of an interface, or for the associated type `key` of a closed table type.
  ir::Inst* placeholder(const ir::Inst* owner, const ir::Inst* key);
  [[nodiscard]] bool isPlaceholder(const ir::Inst* type) const { return contents_.contains(type); }
  void mustHold(const ir::Inst* placeholder, ir::Inst* type) {
    contents_.at(placeholder).push_back(type);
  }

  /// Replaces each placeholder by a payload that is large enough for `lower` of all that it must
  /// hold. Throws `ir::Error` if one must hold itself.
  void settle(const ValueMap& lower);

private:
  void measureWithin(ir::Inst* type, const ValueMap& lower);
  void measure(ir::Inst* placeholder, const ValueMap& lower);

  ir::Module* module_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, ir::Inst*> placeholders_;
  std::unordered_map<const ir::Inst*, std::vector<ir::Inst*>> contents_;
  std::unordered_set<const ir::Inst*> measuring_;
  std::unordered_set<const ir::Inst*> measured_;
};

} // namespace passproof::passes
