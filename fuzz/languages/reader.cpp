#include "passproof/fuzz/languages/reader.h"

#include <algorithm>

#include "passproof/fuzz/support/process/interrupt.h"
#include "passproof/ir/slang/import.h"

namespace passproof::fuzz {

Reading Reader::read(const Program& program, const ReadRequest& request) {
  const Interruptible interruptible;
  return languageOf(program.format).read(program, request, rules_);
}

Reading Reader::readFirst(const Program& program, std::string_view name) {
  Reading reading = read(program, {.name = name, .isFirst = true});
  oracle::Verdict& verdict = reading.problem.verdict;
  if (verdict == oracle::Verdict::Invalid) verdict = oracle::Verdict::Error;
  return reading;
}

Reading Reader::readNext(const Program& program, std::string_view name, bool strictFloats) {
  return read(program, {.name = name, .strictFloats = strictFloats});
}

Reading Reader::readSnapshot(const Program& program, bool strictFloats) {
  return read(program, {.isSnapshot = true, .strictFloats = strictFloats});
}

void Reader::prepareFor(const Program& input, std::span<const Program* const> snapshots,
                        std::vector<std::string> flags, const ir::Module* first) {
  rules_.flags = std::move(flags);
  std::vector<double>& known = rules_.knownFloats;
  known.clear();
  if (roleOf(input.format) == FormatRole::Opaque) languageOf(input.format).learnFrom(input, rules_);
  if (!snapshots.empty())
    languageOf(snapshots.front()->format).learnFrom(*snapshots.front(), rules_);
  const auto rounds = [](const Program* one) { return languageOf(one->format).roundsFloats(*one); };
  if (std::ranges::none_of(snapshots, rounds)) return;
  if (first != nullptr) known = ir::slang::floatsOf(*first);
  if (!isSpirv(snapshots.back()->format)) return;
  if (const Reading emitted = Reader(*this).readNext(*snapshots.back(), ""); emitted.module) {
    const std::vector<double> more = ir::slang::floatsOf(*emitted.module);
    known.insert(known.end(), more.begin(), more.end());
  }
}

void dropExports(ir::Module& module) {
  for (const ir::Inst* root : module.roots()) {
    if (ir::Inst* mark = root->decoration(ir::Op::Export)) module.erase(mark);
  }
}

} // namespace passproof::fuzz
