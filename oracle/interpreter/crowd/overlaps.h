#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "passproof/oracle/interpreter/crowd/races.h"

namespace passproof::oracle {

/// The name under which an invocation reaches memory: a binding, or a declared pointer.
struct Reference {
  /// Nothing for a pointer that came from no declaration.
  std::optional<std::uint64_t> origin;
  /// It promises that no other name reaches the same bytes.
  bool isRestricted = false;
  /// Tells one call of the declaring function from another. 0 for a binding.
  std::uint64_t call = 0;
};

/// Finds memory that an invocation reaches by two names, and writes, against such a promise.
class Overlaps {
public:
  /// With `isWary`, a pointer's promise also holds outside the call that declares it.
  void start(bool isWary) {
    uses_.clear();
    isWary_ = isWary;
  }
  /// Describes the overlap, or is empty.
  std::string touch(const Spot& spot, const Touch& access, const Reference& reference);

private:
  struct Use {
    Reference reference;
    std::uint32_t invocation;
    const ir::Inst* place;
    std::uint8_t bytes;
    bool writes;
  };
  [[nodiscard]] bool clash(const Reference& one, const Reference& other) const;

  std::unordered_map<Spot, std::vector<Use>, SpotHash> uses_;
  bool isWary_ = false;
};

} // namespace passproof::oracle
