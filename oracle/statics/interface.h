#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "passproof/oracle/statics/statics.h"
#include "passproof/oracle/words.h"

namespace passproof::oracle {

/// One input of a program, under a key of words.h.
struct Port {
  enum class Kind : std::uint8_t { Buffer, Spec, Builtin, Argument };

  Kind kind = Kind::Buffer;
  std::string key;
  /// The globals, spec constants or parameter that stand for it.
  std::vector<const ir::Inst*> values;
  /// The type of the first of those; for a global, what it points to.
  const Type* type = nullptr;
  /// Its length in words. For a buffer, the least length that holds the sized part of every view:
  /// a shorter one is no valid input.
  std::uint32_t words = 0;
  /// If it ends in an unsized array, the words that hold one more element; else 0.
  std::uint32_t elementWords = 0;
  /// Whether it is an output too: a storage buffer with a view that is not `readonly`.
  bool writable = false;
};

/// What an entry point or exported function takes from the outside, and gives back.
struct Interface {
  /// Sorted by key. All of the module's are here, whether this function uses them or not.
  std::vector<Port> ports;
  /// Has no leaves if there is none.
  const Type* result = nullptr;
  std::array<std::uint32_t, 3> workgroupSize = {1, 1, 1};

  [[nodiscard]] const Port* find(std::string_view key) const;
};

/// Throws `ir::Unsupported` for an input or result that cannot be written as words.
Interface interfaceOf(const ir::Inst& entry, Statics& statics);

/// The key of a buffer, built-in input or spec constant with an id; empty for anything else.
std::string keyOf(const ir::Inst& value);

/// The words that a plain value takes outside a buffer.
std::uint32_t wordCount(const Type& type);

/// The `spec.ID` keys of an input.
SpecValues specValuesOf(const Input& input);

} // namespace passproof::oracle
