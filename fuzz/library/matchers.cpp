#include "passproof/matchers.h"

#include <array>
#include <ostream>

#include "passproof/fuzz/check/check.h"
#include "passproof/fuzz/compilers/builtin/linked/passes.h"
#include "passproof/fuzz/report/diff.h"
#include "passproof/fuzz/report/terminal.h"

namespace passproof {
namespace {

constexpr std::string_view kPassName = "the pass";

void showChange(const std::string& before, const std::string& after, std::ostream& out) {
  if (after.empty()) return;
  out << "\n";
  for (const fuzz::DiffLine& line : fuzz::diffLines(before, after))
    out << line.mark << ' ' << line.text << '\n';
}

} // namespace

bool PassMatcher::MatchAndExplain(std::string_view text, std::ostream* explanation) const {
  const std::array own = {Pass{.name = kPassName, .run = pass_}};
  fuzz::Toolchain toolchain{.compiler = std::make_unique<fuzz::LinkedPasses>(own)};
  std::string after;
  const auto keepOutput = [&](const fuzz::Compilation& compilation) {
    after = compilation.output({}).bytes;
    return true;
  };
  fuzz::Result result =
      fuzz::check(toolchain, {fuzz::Format::Ir, std::string(text)}, {std::string(kPassName)},
                  {.name = "module", .isWorthJudging = keepOutput});
  if (result.steps.empty()) throw ir::Error(result.judgement.detail);
  if (explanation != nullptr) {
    // The compiler is the test itself.
    result.compiler.reset();
    result.file.clear();
    *explanation << "\n" << fuzz::describe(result);
    showChange(ir::print(ir::parse(text)), after, *explanation);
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
