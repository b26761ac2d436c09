#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "passproof/ir/clone.h"

namespace passproof::passes {

/// An empty generic with the parameters of `generic`, in front of it.
ir::Inst* makeTwinGeneric(ir::Inst* generic, std::string name);

/// Whether merging two equal tables could change the answer of a type test, by making one type of
/// two that differ only in a table argument.
bool tableIdentityMatters(const ir::Module& module);

/// Copies children from one generic to another with the same parameters, and merges the values that
/// are equal there: pure instructions, and tables with the same type and entries. Parameters,
/// structs, interfaces, functions and generics keep their identity.
class ChildMigration {
public:
  enum class Tables : std::uint8_t { Merge, KeepIdentity };

  ChildMigration(const ir::Inst& source, ir::Inst* target, Tables tables);

  /// Says what stands for a child that is not migrated.
  void map(const ir::Inst* child, ir::Inst* replacement) { cloner_.map(child, replacement); }
  /// The children may refer to each other. Returns how many values were merged away.
  std::size_t migrate(ir::InstSpan children);
  /// What stands in the target for a value of the source.
  ir::Inst* migrated(ir::Inst* value) { return cloner_.mapped(value); }

private:
  [[nodiscard]] bool canMerge(const ir::Inst& value) const;
  std::size_t deduplicate();
  void merge(ir::Inst* duplicate, ir::Inst* survivor);

  ir::Inst* target_;
  Tables tables_;
  ir::Cloner cloner_;
  /// The children of the source that each value in the target stands for.
  std::unordered_map<std::uint32_t, std::vector<const ir::Inst*>> originals_;
};

} // namespace passproof::passes
