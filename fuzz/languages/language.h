#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "passproof/fuzz/languages/form.h"
#include "passproof/fuzz/languages/program.h"
#include "passproof/fuzz/languages/reading.h"
#include "passproof/fuzz/languages/shape/listing.h"
#include "passproof/fuzz/languages/shape/rewrite.h"
#include "passproof/fuzz/languages/spirv/validator.h"

namespace passproof::fuzz {

/// What all the modules of one pipeline are read under.
struct Rules {
  Validator validator;
  /// Those of the compiler's flags that decide what its snapshots do not show.
  std::vector<std::string> flags;
  /// The exact floats of the program, for snapshots that round them.
  std::vector<double> knownFloats;
  /// Its global parameters in order, for snapshots that give them no bindings.
  std::vector<std::string> parameters;
};

struct ReadRequest {
  /// For messages; empty for a snapshot.
  std::string_view name;
  /// No pass has touched it. SPIR-V then sets the validator's rules.
  bool isFirst = false;
  /// A compiler printed it, so the quickest tools that can read it will do.
  bool isSnapshot = false;
  /// Its floats must behave as IEEE 754 says, without Vulkan's freedoms.
  bool strictFloats = false;
};

/// All that passproof knows of one language. It has no state. Only the first three functions are
/// needed to check programs; the rest serve the reducer, findings and the generator.
class Language {
public:
  Language() = default;
  Language(const Language&) = delete;
  Language& operator=(const Language&) = delete;
  virtual ~Language() = default;

  /// As in `SPIR-V`.
  [[nodiscard]] virtual std::string_view name() const = 0;

  /// Which of its formats a file has, if any. `bytes` are a binary or decoded text, and may be only
  /// the file's start. `path` may be empty.
  [[nodiscard]] virtual std::optional<Format> recognise(std::string_view bytes,
                                                        const std::string& path) const = 0;

  /// Parses, validates and imports. A bad program is a `Reading::problem`, and no exception.
  [[nodiscard]] virtual Reading read(const Program& program, const ReadRequest& request,
                                     Rules& rules) const = 0;

  /// Throws `ir::Error` for a user's file that must not reach a parser, as one past a limit.
  virtual void requireReadable(const Program& /*program*/) const {}

  /// Whether it prints floats with too few digits, so that `Rules::knownFloats` help to read it.
  [[nodiscard]] virtual bool roundsFloats(const Program& /*snapshot*/) const { return false; }

  /// Adds what a source, or the first snapshot made of it, says that later snapshots do not.
  virtual void learnFrom(const Program& /*program*/, Rules& /*rules*/) const {}

  /// The reducer's edits of a program in a form that a compiler takes; null if no compiler takes
  /// this language. With `keepsMeaning`, they take out only what nothing uses. Throws `ir::Error`.
  [[nodiscard]] virtual std::unique_ptr<Form> edits(const Program& /*program*/,
                                                    bool /*keepsMeaning*/) const {
    return nullptr;
  }

  /// Instructions, or for source lines. Throws `ir::Error`.
  [[nodiscard]] virtual std::size_t length(const Program& program) const;

  /// A module's operations, to see what a pass has rewritten. It need not be valid. Unset if it
  /// cannot be parsed.
  [[nodiscard]] virtual std::optional<Listing> shape(const Program& /*program*/) const {
    return std::nullopt;
  }

  /// A module in which each operation with one of these names is replaced, by an operand of its
  /// type or else by a constant. Unset if there is none.
  [[nodiscard]] virtual std::optional<Program>
  without(const Program& /*program*/, const std::set<std::string>& /*names*/) const {
    return std::nullopt;
  }

  /// What stands for a rewrite where only opaque source is at hand: the features that it uses.
  [[nodiscard]] virtual Rewrite features(const Program& /*source*/) const { return {}; }

  /// A module in this language. Throws `ir::Unsupported` if the language cannot say it.
  [[nodiscard]] virtual Program from(const ir::Module& module) const;
};

const Language& languageOf(Format format);

/// IR text in the language of `format`, and any other program as it is. Throws `ir::Error`.
Program inLanguageOf(Format format, const Program& program);

/// As `Language::length`, but 0 if it is unreadable.
std::size_t lengthOf(const Program& program);

// Each language's folder defines its own.
// NOLINTBEGIN(readability-redundant-declaration): a language may have several formats.
#define FORMAT(enumerator, language, ...) const Language& language();
#include "passproof/fuzz/languages/registry.def"
#undef FORMAT
// NOLINTEND(readability-redundant-declaration)

} // namespace passproof::fuzz
