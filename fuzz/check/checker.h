#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "passproof/fuzz/check/expectation.h"
#include "passproof/fuzz/check/reader.h"
#include "passproof/fuzz/check/result.h"
#include "passproof/fuzz/compilers/builtin.h"
#include "passproof/fuzz/compilers/registry.h"
#include "passproof/oracle/oracle.h"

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

  [[nodiscard]] double timeLimit() const;
  [[nodiscard]] Limits overriding(Limits defaults) const;
  [[nodiscard]] Limits limitsFor(const Compiler& subject, Format format = Format::Ir) const;
};

/// Joins compilers, tools and the oracle. It starts each when first needed and keeps it, so reuse
/// one. Its functions throw `UsageError` and `Interrupted`; a bad file is a result. A check
/// that runs out of time may replace the compiler, so keep no reference to that across one.
class Checker {
public:
  explicit Checker(CheckSettings settings);

  [[nodiscard]] const CheckSettings& settings() const { return settings_; }
  /// The compiler that a program of this format goes to.
  Compiler& compilerFor(Format format);
  /// The tools that read what that compiler writes.
  const SpirvTools& toolsFor(Format format) { return toolchainFor(format).tools; }

  Result comparePair(const std::string& beforePath, const std::string& afterPath);
  /// Runs the chosen passes, or else the compiler's default ones, and checks each.
  Result checkFile(const std::string& path);
  /// `name` is for the result and its messages.
  Result check(const std::string& name, const Program& program, const PassList& passes);
  /// Slang's first linked snapshot, from source or from a dump. With `emitted`, its SPIR-V.
  Reading readSlang(const std::string& name, const Program& program, bool emitted = false);

private:
  Toolchain& toolchainFor(Format format);
  const SpirvTools& ownTools();
  /// Holds `work` to the time limit, and lets Ctrl-C stop it. False if time ran out before its end.
  template <typename Work> bool withinLimit(const Work& work);
  void comparePrograms(Result& pair, const SpirvTools& tools);
  Result checkWith(Toolchain& toolchain, const std::string& name, const Program& program,
                   const PassList& passes);
  Result checkWithSlangc(Toolchain& toolchain, const std::string& name, const Program& program,
                         const PassList& passes);
  Result checkDump(const std::string& name, const Program& dump);
  Result lowerAndCheck(Toolchain& toolchain, const std::string& name, const Program& program,
                       const PassList& passes);

  CheckSettings settings_;
  oracle::Oracle oracle_;
  /// By the name of the compiler.
  std::map<std::string, Toolchain> toolchains_;
  /// Lowers IR for a compiler that takes SPIR-V.
  std::unique_ptr<Builtin> lowerer_;
  std::optional<SpirvTools> ownTools_;
};

/// The last module of a compilation that did not fail.
const Program& outputOf(const Compilation& compilation, const Program& input);

} // namespace passproof::fuzz
