#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "passproof/fuzz/check/result.h"
#include "passproof/fuzz/check/validator_age.h"
#include "passproof/fuzz/compilers/spirv_tools.h"
#include "passproof/ir/module.h"
#include "passproof/ir/slang/import.h"
#include "passproof/ir/spirv/import.h"

namespace passproof::fuzz {

struct SnapshotFacts;

/// A verified module, or why there is none.
struct Reading {
  std::optional<ir::Module> module;
  /// `error` if it cannot be parsed, `invalid` if it is malformed, and otherwise `unsupported`.
  oracle::Judgement problem;
  /// It is known to be well formed, even if it could not be imported.
  bool valid = false;
  /// SPIR-V in either form, as a binary; otherwise empty.
  std::string binary;
  /// Null unless the module is from one of Slang's snapshots.
  std::shared_ptr<const SnapshotFacts> facts;
};

/// Reads the modules of one pipeline, and holds them all to the same rules.
class Reader {
public:
  /// `tools` must outlive this.
  Reader(const SpirvTools& tools, oracle::ValidatorSettings given)
      : tools_(&tools), settings_(std::move(given)) {}

  /// Reads a module that no pass has touched, so that being malformed is an `error`. SPIR-V sets
  /// the validator's rules for what follows. `name` is for messages.
  Reading readFirst(const Program& program, std::string_view name);
  Reading readNext(const Program& program, std::string_view name,
                   const ir::spirv::ImportOptions& options = {});
  /// The same, but assembly that the linked tools can read starts no process for the assembler.
  Reading skimNext(const Program& program, const ir::spirv::ImportOptions& options);

  /// Learns how to read the floats in this compilation of Slang's. `first` may be null.
  void prepareFor(const Compilation& compilation, const ir::Module* first);

  /// Unset until there has been SPIR-V.
  [[nodiscard]] std::optional<ValidatorInfo> validator() const;

private:
  Reading read(const Program& program, std::string_view name, bool first,
               const ir::spirv::ImportOptions& options);
  [[nodiscard]] oracle::Judgement refusal(const oracle::Validation& validation,
                                          std::span<const std::uint32_t> words,
                                          std::string_view name, bool first) const;
  oracle::Validation validate(std::span<const std::uint32_t> words, bool first);
  oracle::Validation runValidator(std::span<const std::uint32_t> words, bool first);
  oracle::Validation validateEmitted(std::span<const std::uint32_t> words);

  const SpirvTools* tools_;
  oracle::ValidatorSettings settings_;
  bool validated_ = false;
  std::vector<std::uint32_t> lastAccepted_;
  ValidatorAge age_;
  ir::slang::ImportOptions snapshotOptions_;
};

/// Makes a module fit to be compared with its SPIR-V, which has entry points only.
void dropExports(ir::Module& module);

} // namespace passproof::fuzz
