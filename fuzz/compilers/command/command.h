#pragma once

#include <string>
#include <vector>

#include "passproof/fuzz/compilers/compiler.h"

namespace passproof::fuzz {

struct Captured;

/// Any program that reads a module and writes one. A run of it is one step.
class Command final : public Compiler {
public:
  /// Also the name of its step.
  static constexpr std::string_view kName = "command";

  /// `words` are the program and its arguments; `exe`, unless empty, stands in for that program.
  /// It will be given programs that come in the format `offered`. Throws `UsageError`.
  Command(std::vector<std::string> words, const std::string& exe, Format offered);

  [[nodiscard]] CompilerInfo info() const override { return info_; }
  [[nodiscard]] Traits traits() const override;
  Compilation compile(const Program& program, const PassList& passes,
                      const Limits& limits) override;

private:
  [[nodiscard]] Format findFormatForIr() const;
  [[nodiscard]] Captured runOn(const Program& program, const Limits& limits) const;
  [[nodiscard]] Compilation compileOnce(const Program& program, Limits limits) const;

  /// Its flags are the whole command.
  CompilerInfo info_;
  Format format_ = Format::Spirv;
  bool takesAssembly_ = false;
};

} // namespace passproof::fuzz
