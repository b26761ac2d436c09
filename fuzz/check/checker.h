#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "passproof/fuzz/check/check.h"
#include "passproof/fuzz/compilers/registry.h"

namespace passproof::fuzz {

struct CheckSettings {
  CompilerChoice compiler;
  oracle::OracleOptions oracle;
  oracle::ValidatorSettings validator;
  /// Without these, the compiler's own defaults hold.
  std::optional<double> cpuSeconds;
  std::optional<std::uint64_t> memoryMegabytes;
  std::optional<Expectation> expected;
  /// `--max-time`: the CPU time for one program or pair, the compiler's included. It may be
  /// `ir::kNoTimeLimit`. Without it, `timeLimit` gives the default.
  std::optional<double> maxSeconds;
  /// Where `oracle.partialInputs` are from.
  std::vector<std::string> inputFiles;
  /// See `CheckPolicy`.
  bool needsEachSpec = false;

  [[nodiscard]] double timeLimit() const;
  [[nodiscard]] Limits overriding(Limits defaults) const;
  [[nodiscard]] Limits limitsFor(const Compiler& subject, Format format = Format::Ir) const;
};

/// Joins compilers, tools and the oracle. It starts each when first needed and keeps it, so reuse
/// one. Its functions throw `UsageError` and `Interrupted`; a bad file is a result.
class Checker {
public:
  explicit Checker(CheckSettings settings);

  [[nodiscard]] const CheckSettings& settings() const { return settings_; }
  /// That of the compiler which a program of this format goes to.
  Toolchain& toolchainFor(Format format);
  Compiler& compilerFor(Format format) { return *toolchainFor(format).compiler; }
  const SpirvTools& toolsFor(Format format) { return toolchainFor(format).tools; }

  /// Those for a pair, which has no compiler.
  const SpirvTools& ownTools();

  Result comparePair(const std::string& beforePath, const std::string& afterPath);
  /// The same for a result that has its two programs and their names.
  Result comparePair(Result result);
  /// Runs the chosen passes, or else the compiler's default ones, and checks each.
  Result checkFile(const std::string& path);
  /// `name` is for the result and its messages. For IR, and for a program that `isGenerated`, a
  /// faster stand-in may do the compiler's work.
  Result check(const std::string& name, const Program& program, const PassList& passes,
               bool isGenerated = false);
  /// The same for a generated program, by tests alone. With a compiler that `isQuick`, it compares
  /// the ends first.
  Result test(const std::string& name, const Program& program, const PassList& passes);
  /// Reads a file's program with no pass run on it. Opaque source or a dump gives its compiler's
  /// first snapshot, or with `emitted` the SPIR-V that the source is compiled to.
  Reading read(const std::string& name, const Program& program, bool emitted = false);

  /// These settings, for one program of this format.
  CheckPolicy policyFor(const std::string& name, Format format);

private:
  /// Holds `work` to the time limit, and lets Ctrl-C stop it. False if time ran out before its end.
  template <typename Work> bool withinLimit(const Work& work);
  Result checkUnder(const CheckPolicy& policy, const Program& program, const PassList& passes);
  void comparePrograms(Result& pair, const SpirvTools& tools);
  Reading readThroughCompiler(const std::string& name, const Program& program, bool emitted);

  CheckSettings settings_;
  oracle::Oracle oracle_;
  /// The same, but it never proves.
  oracle::Oracle tester_;
  /// By the name of the compiler, and whether it was made for one format alone.
  std::map<std::pair<std::string, bool>, Toolchain> toolchains_;
  std::optional<SpirvTools> ownTools_;
};

} // namespace passproof::fuzz
