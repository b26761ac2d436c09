// The checker's part in Slang source and saved dumps.

#include "passproof/fuzz/check/checker.h"
#include "passproof/fuzz/check/pipeline.h"
#include "passproof/fuzz/check/snapshots.h"
#include "passproof/fuzz/compilers/slang_output.h"

namespace passproof::fuzz {
namespace {

/// Only the user can say under which flags a dump was made.
Compilation savedCompilation(const Program& dump, const CheckSettings& settings) {
  Compilation compilation = compilationInDump(dump.bytes);
  compilation.slangcFlags = settings.compiler.flags;
  return compilation;
}

} // namespace

Result Checker::checkWithSlangc(Toolchain& toolchain, const std::string& name,
                                const Program& program, const PassList& passes) {
  Limits limits = settings_.limitsFor(*toolchain.compiler, program.format);
  limits.allowsStandIn = program.format == Format::Ir;
  const auto attempt = [&]() -> Result {
    Reader reader(toolchain.tools, settings_.validator);
    Reading first = reader.readFirst(program, name);
    if (!first.valid) return {.judgement = first.problem};
    const Compilation compilation = toolchain.compiler->compile(program, passes, limits);
    return judgePipeline(program, std::move(first), compilation, reader, oracle_,
                         settings_.expected);
  };
  // A snapshot often shows what made slangc hang later, which saves waiting for it again.
  Result result = attempt();
  const bool hung = result.verdict() == oracle::Verdict::Hang;
  const bool wasKilled = result.judgement.reason == oracle::Reason::Killed;
  if (!hung && !wasKilled) return result;
  if (hung) limits.cpuSeconds *= 4;
  return attempt();
}

Result Checker::checkDump(const std::string& name, const Program& dump) {
  const SpirvTools unused;
  Reader reader(unused, {});
  Result result = judgePipeline(dump, readingOfSource(), savedCompilation(dump, settings_), reader,
                                oracle_, settings_.expected);
  result.file = name;
  result.note = settings_.expected ? "a dump does not show the SPIR-V, so that was not checked"
                                   : "a dump shows neither the front end's work nor the SPIR-V, so "
                                     "those were not checked";
  // There is nothing to run again, so the fault is kept as that of a pair of snapshots.
  result.original.reset();
  if (result.before && !result.after) result.after = result.before;
  return result;
}

Reading Checker::readSlang(const std::string& name, const Program& program, bool emitted) {
  const bool isDump = program.format == Format::SlangDump;
  const SpirvTools unused;
  Reader reader(isDump ? unused : toolsFor(program.format), settings_.validator);
  Compiler* const compiler = isDump ? nullptr : &compilerFor(program.format);
  const Compilation compilation =
      isDump ? savedCompilation(program, settings_)
             : compiler->compile(program, {}, settings_.limitsFor(*compiler, program.format));
  const std::vector<Snapshot>& snapshots = compilation.snapshots;
  if (compilation.failure && (snapshots.empty() || emitted)) {
    const ir::Error cause("slangc did not get through it: " +
                          compilation.failure->judgement.detail);
    return {.problem = {.verdict = oracle::Verdict::Error, .detail = cause.describe(name)}};
  }
  reader.prepareFor(compilation, nullptr);
  return reader.readNext((emitted && !isDump ? snapshots.back() : snapshots.front()).program, name);
}

} // namespace passproof::fuzz
