#pragma once

#include <span>

#include "passproof/fuzz/languages/language.h"

namespace passproof::fuzz {

/// Reads the modules of one pipeline, each through its language, and holds them all to the same
/// rules. `name` is for messages.
class Reader {
public:
  /// `tools` must outlive this.
  Reader(const SpirvTools& tools, oracle::ValidatorSettings given)
      : rules_{.validator = {tools, std::move(given)}} {}

  /// Reads a module that no pass has touched, so that being malformed is an `error`. SPIR-V sets
  /// the validator's rules for what follows.
  Reading readFirst(const Program& program, std::string_view name);
  Reading readNext(const Program& program, std::string_view name, bool strictFloats = false);
  Reading readSnapshot(const Program& program, bool strictFloats);

  /// Learns how to read the snapshots that a compiler printed under these flags. `first` is the
  /// module that it was given, and may be null.
  void prepareFor(const Program& input, std::span<const Program* const> snapshots,
                  std::vector<std::string> flags, const ir::Module* first);

  /// Unset until there has been SPIR-V.
  [[nodiscard]] std::optional<ValidatorInfo> validator() const { return rules_.validator.info(); }

private:
  Reading read(const Program& program, const ReadRequest& request);

  Rules rules_;
};

/// Makes a module fit to be compared with its SPIR-V, which has entry points only.
void dropExports(ir::Module& module);

} // namespace passproof::fuzz
