#include "passproof/matchers.h"

#include <array>
#include <ostream>

#include "passproof/fuzz/check/pipeline.h"
#include "passproof/fuzz/compilers/builtin.h"
#include "passproof/fuzz/report/diff.h"
#include "passproof/fuzz/report/terminal.h"
#include "passproof/fuzz/worker/steps.h"

namespace passproof {
namespace {

constexpr std::string_view kPassName = "the pass";

fuzz::Compilation runOnce(PassMatcher::Run pass, const std::string& text) {
  const std::array own = {Pass{.name = kPassName, .run = pass}};
  const std::string name(kPassName);
  fuzz::Compilation compilation{.plannedSteps = 1};
  fuzz::runSteps(fuzz::PassTable(own), text, {name}, [&](const fuzz::Message& report) {
    if (report.kind != fuzz::Message::Kind::Loaded) fuzz::recordStep(compilation, name, report);
  });
  return compilation;
}

void showChange(const std::string& before, const fuzz::Compilation& compilation,
                std::ostream& out) {
  if (compilation.snapshots.empty() || compilation.snapshots[0].program.bytes.empty()) return;
  out << "\n";
  for (const fuzz::DiffLine& line :
       fuzz::diffLines(before, compilation.snapshots[0].program.bytes)) {
    out << line.mark << ' ' << line.text << '\n';
  }
}

} // namespace

bool PassMatcher::MatchAndExplain(std::string_view text, std::ostream* explanation) const {
  const fuzz::Program program{.format = fuzz::Format::Ir, .bytes = std::string(text)};
  const fuzz::SpirvTools tools;
  fuzz::Reader reader(tools, {});
  fuzz::Reading first = reader.readFirst(program, "module");
  if (!first.module) throw ir::Error(first.problem.detail);
  const std::string before = ir::print(*first.module);

  const fuzz::Compilation compilation = runOnce(pass_, program.bytes);
  oracle::Oracle oracle;
  const fuzz::Result result =
      fuzz::judgePipeline(program, std::move(first), compilation, reader, oracle);
  if (explanation != nullptr) {
    *explanation << "\n" << fuzz::describe(result);
    showChange(before, compilation, *explanation);
  }
  return wantsProof_ ? result.verdict() == oracle::Verdict::Proved
                     : result.verdict() <= oracle::Verdict::Tested;
}

bool PassMatcher::MatchAndExplain(const ir::Module& module, std::ostream* explanation) const {
  return MatchAndExplain(ir::print(module), explanation);
}

void PassMatcher::DescribeTo(std::ostream* description) const {
  *description << (wantsProof_ ? "is changed by the pass, and provably keeps its meaning"
                               : "keeps its meaning under the pass");
}

void PassMatcher::DescribeNegationTo(std::ostream* description) const {
  *description << (wantsProof_ ? "is left alone by the pass, or changed with no proof"
                               : "is not shown to keep its meaning under the pass");
}

PassMatcher IsPreservedBy(PassMatcher::Run pass) {
  return {pass, false};
}

PassMatcher IsProvablyRewrittenBy(PassMatcher::Run pass) {
  return {pass, true};
}

} // namespace passproof
