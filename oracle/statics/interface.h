#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "passproof/oracle/statics/statics.h"
#include "passproof/oracle/words.h"

namespace passproof::oracle {

/// One input or output of a program, under a key of words.h.
struct Port {
  /// `Builtin` is any stage input, at a location too.
  enum class Kind : std::uint8_t { Buffer, Spec, Builtin, Argument, StageOutput, Shared };

  Kind kind = Kind::Buffer;
  std::string key;
  /// The globals, spec constants or parameter that stand for it.
  std::vector<const ir::Inst*> values;
  /// The type of the first of those; for a global, what it points to.
  const Type* type = nullptr;
  /// Its length in words. For a buffer, the least length that holds the sized part of every view.
  std::uint32_t words = 0;
  /// If it ends in an unsized array, the words that hold one more element; else 0.
  std::uint32_t elementWords = 0;
  /// Whether it is an output too: a storage buffer with a view that is not `readonly`.
  bool writable = false;
  /// Whether a view is marked as sharing memory with other bindings.
  bool isAliased = false;
};

/// What an entry point or exported function takes from the outside, and gives back.
struct Interface {
  /// The inputs, sorted by key. All of the module's are here, whether this function uses them or
  /// not, except the stage inputs that only other entry points use.
  std::vector<Port> ports;
  /// The stage outputs, sorted by key, one global each. A key may be that of an input too.
  std::vector<Port> outputs;
  /// The workgroup variables that are used, in the module's order, as `shared.NAME`.
  std::vector<Port> shared;
  /// What the outside sees and no run shows, by subject. `stage` is always there.
  std::map<std::string, std::string> contracts;
  /// Has no leaves if there is none.
  const Type* result = nullptr;
  std::array<std::uint32_t, 3> workgroupSize = {1, 1, 1};

  [[nodiscard]] const Port* find(std::string_view key) const;
  /// Whether the contract on this subject has the word.
  [[nodiscard]] bool says(const std::string& subject, std::string_view word) const;
  [[nodiscard]] bool hasWorkgroups() const;
  [[nodiscard]] std::uint64_t invocations() const {
    return std::uint64_t{workgroupSize[0]} * workgroupSize[1] * workgroupSize[2];
  }
};

/// Throws `ir::Unsupported` for an input or result that cannot be written as words.
Interface interfaceOf(const ir::Inst& entry, Statics& statics);

/// A workgroup variable of `before`, and the one that stands for it in `after`: their places in
/// `Interface::shared`. They hold the same list of scalars.
struct SharedPair {
  std::size_t before = 0;
  std::size_t after = 0;
};

/// A guess, which a proof then checks.
std::vector<SharedPair> matchShared(const Interface& before, const Interface& after);

/// A subject on which both have a contract, and not the same one.
struct ContractChange {
  /// From the mildest.
  enum class Kind : std::uint8_t {
    /// Runs and accesses carry all that it means, but no proof covers it.
    Modelled,
    /// A run can show that it is wrong, but not that it is right.
    Refutable,
    /// Runs of the two programs cannot be compared.
    Opaque,
  };
  Kind kind = Kind::Modelled;
  std::string sentence;
};

/// The first of the gravest kind.
std::optional<ContractChange> changedContract(const Interface& before, const Interface& after);

/// The key of a buffer, stage input or output, or spec constant with an id; empty for anything
/// else.
std::string keyOf(const ir::Inst& value);

/// The words that a plain value takes outside a buffer.
std::uint32_t wordCount(const Type& type);

/// The `spec.ID` keys of an input.
SpecValues specValuesOf(const Input& input);

} // namespace passproof::oracle
