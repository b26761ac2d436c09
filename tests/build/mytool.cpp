#include "passproof/fuzz/compilers/failure.h"
#include "passproof/fuzz/compilers/registry.h"
#include "passproof/fuzz/support/files/files.h"

namespace passproof::fuzz {
namespace {

class Mytool final : public Compiler {
public:
  explicit Mytool(const std::string& exe) : path_(requireProgram(exe.empty() ? "mytool" : exe)) {}

  [[nodiscard]] CompilerInfo info() const override {
    return {.name = "mytool", .path = path_, .version = "1"};
  }

  [[nodiscard]] Traits traits() const override {
    return {.format = Format::Spirv, .choosesPasses = false};
  }

  Compilation compile(const Program& program, const PassList& passes,
                      const Limits& limits) override {
    if (!passes.empty()) throw UsageError("mytool has no passes to choose; leave -p out");
    const ScratchFolder scratch;
    const std::string in = scratch.file("in.spv");
    const std::string out = scratch.file("out.spv");
    writeFile(in, program.bytes);
    Captured run = capture({path_, in, out}, {}, limits);
    run.output = isThere(out) ? readFile(out) : "";
    // A signal is a `crash`, too long a run is a `hang`, and any other failure is `rejected`.
    Compilation compilation{.failure = failureOfTool("mytool", run, limits, program.bytes),
                            .plannedSteps = 1};
    if (compilation.failure) return compilation;
    compilation.snapshots.push_back({.pass = "mytool",
                                     .state = Snapshot::State::Changed,
                                     .program = {Format::Spirv, run.output}});
    return compilation;
  }

private:
  std::string path_;
};

Toolchain makeMytool(const CompilerChoice& choice, Format /*offered*/) {
  if (!choice.flags.empty()) throw UsageError("mytool takes no flags after `--`");
  return {std::make_unique<Mytool>(choice.exe), SpirvTools::find()};
}

} // namespace

Adapter mytoolAdapter() {
  return {.name = "mytool", .format = Format::Spirv, .make = makeMytool};
}

} // namespace passproof::fuzz
