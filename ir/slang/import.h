#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "passproof/ir/module.h"

namespace passproof::ir::slang {

/// A snapshot that breaks one of the few rules in docs/slang.md, which no right compile does.
class InvalidSnapshot : public Error {
public:
  using Error::Error;
};

/// The kind that does no harm if a later pass folds the code away.
class MistypedSnapshot : public InvalidSnapshot {
public:
  using InvalidSnapshot::InvalidSnapshot;
};

struct ImportOptions {
  /// Read float operations as strict IEEE 754, as the SPIR-V importer's option of this name does.
  bool strictFloats = false;
  /// The compile had `-fp-mode precise`, which a snapshot does not show.
  bool preciseFloats = false;
  /// Likewise for the flags that decide layouts: matrices are row-major unless they say otherwise;
  /// buffers have the scalar layout; or they have one that is not handled.
  bool rowMajor = false;
  bool scalarLayout = false;
  bool otherLayout = false;
  /// The target has descriptor sets and Vulkan's layouts, as SPIR-V, GLSL and WGSL have. Otherwise
  /// buffers have the natural layout, and `resources` names the bindings of set 0.
  bool hasDescriptorSets = true;
  std::vector<std::string> resources;
  /// Otherwise a lone entry point is named `main`, as it is in SPIR-V.
  bool keepsEntryName = false;
  /// Exact values that printed floats may stand for: see `floatsOf`. A printed float is read as
  /// the one of these that prints alike, if there is just one.
  std::vector<double> knownFloats;
};

/// The options that follow from these flags of `slangc`.
ImportOptions optionsFor(const std::vector<std::string>& flags);

/// The names of the global parameters of the first linked snapshot, in the order of their
/// declarations.
std::vector<std::string> parametersOf(std::string_view snapshot);

/// What the text of a snapshot leaves open. The default is for a module that is known exactly:
/// SPIR-V, or one of our own.
struct Caveats {
  /// Each use of a float that may have lost digits, as its user's opcode and its text. Sorted.
  std::vector<std::string> floats;
  /// Whether the meaning depends on two enums being one type, which the text cannot show.
  bool enumsLookAlike = false;
  /// Whether one of those floats is neither a short binary fraction nor the only known value that
  /// prints so.
  bool hasUnknownFloats = false;
  /// Whether a derivative has no body yet, and was given its meaning by dual numbers.
  bool hasBareDerivatives = false;

  bool operator==(const Caveats&) const = default;
};

struct Imported {
  /// Verified, and free of generics. It holds only what the entry points reach.
  Module module;
  Caveats caveats;

  struct Binding {
    /// As in the source. Uniforms that Slang gathers into one buffer have the name `globalParams`
    /// or `entryPointParams`.
    std::string name;
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
  };
  /// Every global parameter that is a buffer, used or not, in the order of the bindings.
  std::vector<Binding> bindings;
};

/// Imports the text of one linked snapshot. Throws `InvalidSnapshot`, `Unsupported` with the name
/// of the construct, or `Error` for text that is no snapshot. Positions count from the snapshot's
/// first line.
Imported import(std::string_view snapshot, const ImportOptions& options = {});

/// Whether two imported modules are the same but for names, so that the oracle need not be asked.
/// Far cheaper than asking it. `doubtBetween` still applies.
bool sameProgram(const Module& one, const Module& other);

/// The finite float constants of a module, for `ImportOptions::knownFloats`.
std::vector<double> floatsOf(const Module& module);

/// Makes undefined each float that a snapshot could print inexactly, or fold into one that it does.
/// What the module still defines does not depend on lost digits.
void blurFloats(Module& module);

/// How the caveats of two modules limit the oracle's verdict on them.
struct Doubt {
  enum class Kind : std::uint8_t {
    /// A difference stands only if it remains once `blurFloats` is applied to `before`.
    PrintedFloats,
    /// Any difference may come from what the text leaves open.
    EnumsLookAlike,
  };

  Kind kind = Kind::PrintedFloats;
  /// Whether `proved` and `bounded` become `tested`.
  bool forbidsProof = false;
  /// Whether a fault must pass the test that its kind describes.
  bool questionsFaults = true;
};

std::optional<Doubt> doubtBetween(const Caveats& before, const Caveats& after);

} // namespace passproof::ir::slang
