#include "passproof/fuzz/check/expectation.h"

#include <algorithm>

#include <fmt/core.h>

#include "passproof/fuzz/check/snapshots.h"
#include "passproof/fuzz/slang/test_input.h"
#include "passproof/ir/scalar.h"
#include "passproof/oracle/interpreter/interpreter.h"

namespace passproof::fuzz {
namespace {

using oracle::Judgement;
using oracle::Verdict;

const ir::Inst& expectedEntry(const ir::Module& module, const std::string& name) {
  const std::vector<ir::Inst*> roots = module.roots();
  if (roots.size() == 1) return *roots[0];
  for (const ir::Inst* root : roots) {
    if (root->name() == (name.empty() ? "main" : name)) return *root;
  }
  throw ir::Unsupported("it is not clear which entry point should give the expected words");
}

/// The bits of a word that every permitted run gives alike.
std::uint32_t firmBits(oracle::Cell cell, const oracle::Observation& run) {
  constexpr std::uint32_t kSign = 1U << 31U;
  const bool signIsFree = run.metUnsignedZero && (cell.bits & (kSign - 1)) == 0;
  return cell.settledBits() & (signIsFree ? ~kSign : UINT32_MAX);
}

bool contradicts(oracle::Cell cell, const oracle::Observation& run, oracle::Word word) {
  if (cell.hasInterval() && word.undefined == 0) {
    return !run.intervals[cell.interval()].contains(ir::floatFromBits(word.bits, 32));
  }
  return ((cell.bits ^ word.bits) & firmBits(cell, run) & ~word.undefined) != 0;
}

/// A buffer that the program never mentions stays as it was.
std::vector<oracle::Cell> cellsAt(const std::string& key, const oracle::Observation& run,
                                  const oracle::Input& input) {
  const auto region = std::ranges::find(run.regions, key, &oracle::Region::key);
  if (region != run.regions.end()) return region->words;
  std::vector<oracle::Cell> cells;
  if (input.contains(key)) {
    for (const std::uint32_t bits : input.at(key)) cells.push_back({.bits = bits});
  }
  return cells;
}

Judgement weighRun(Expectation& expected, const oracle::Observation& run) {
  Judgement judgement{.verdict = Verdict::Tested,
                      .reason = "expected-words",
                      .detail = "it gives the expected words",
                      .inputsTried = 1};
  oracle::Output given;
  oracle::Output narrowed = expected.output;
  for (auto& [key, words] : narrowed) {
    const std::vector<oracle::Cell> cells = cellsAt(key, run, expected.input);
    for (std::size_t index = 0; index < std::min(words.size(), cells.size()); ++index) {
      const oracle::Cell cell = cells[index];
      oracle::Word& word = words[index];
      const oracle::Word seen = given[key].emplace_back(oracle::wordOf(cell));
      if (judgement.verdict != Verdict::Mismatch && contradicts(cell, run, word)) {
        judgement.verdict = Verdict::Mismatch;
        judgement.reason.clear();
        judgement.detail = fmt::format("word {} of buffer {} is {}, where {} is expected", index,
                                       key, seen.bits, word.bits);
      } else if (judgement.verdict == Verdict::Tested && !cell.isAnyNan() &&
                 (seen.undefined & ~word.undefined) != 0) {
        judgement.verdict = Verdict::Vacuous;
        judgement.detail =
            fmt::format("on that input it leaves word {} of buffer {} undefined", index, key);
      }
      word.undefined |= ~firmBits(cell, run);
      word.bits &= ~word.undefined;
    }
  }
  if (judgement.verdict == Verdict::Mismatch) {
    judgement.counterexample = {expected.input, expected.output, std::move(given)};
  } else {
    expected.output = std::move(narrowed);
  }
  return judgement;
}

Judgement holdModuleTo(Expectation& expected, const ir::Module& module) {
  constexpr std::uint64_t kFuel = 1U << 26U;
  const ir::Inst& entry = expectedEntry(module, expected.entry);
  oracle::Interpreter interpreter(entry);
  oracle::Observation run;
  interpreter.run(expected.input, {.maxSteps = kFuel}, run);
  if (run.undecided) throw ir::Unsupported("float precision decides what it does on that input");
  Judgement judgement{.verdict = Verdict::Vacuous, .reason = "expected-words"};
  if (run.finished()) {
    judgement = weighRun(expected, run);
  } else {
    judgement.detail = "on that input it gives no words, but meets " + run.explain();
    expected.output.clear();
  }
  judgement.entry = entry.name();
  return judgement;
}

} // namespace

Judgement holdTo(Expectation& expected, Side side) try {
  Judgement judgement = holdModuleTo(expected, *side.module);
  if (judgement.verdict != Verdict::Mismatch || side.facts == nullptr) return judgement;
  const std::string& key = expected.output.begin()->first;
  if (expected.output.size() == 1 &&
      std::ranges::count(side.facts->bindings, key, slang::keyOf) == 0) {
    throw ir::Unsupported("the program declares no buffer " + key);
  }
  if (side.facts->caveats.enumsLookAlike) {
    throw ir::Unsupported("it gives other words, but the dump prints different enums alike");
  }
  if (side.facts->caveats.floats.empty()) return judgement;
  Expectation copy = expected;
  if (holdModuleTo(copy, blurred(*side.module)).verdict == Verdict::Mismatch) return judgement;
  throw ir::Unsupported("it gives other words, but the dump prints floats with only six digits");
} catch (const ir::Error& error) {
  return {.verdict = Verdict::Unsupported, .reason = "expected-words", .detail = error.what()};
}

std::optional<Judgement> holdInputTo(Expectation& expected, const Reading& input) {
  if (!input.module) return input.problem;
  Judgement held = holdTo(expected, {&*input.module, input.facts.get()});
  if (held.verdict == Verdict::Tested) return std::nullopt;
  if (held.verdict != Verdict::Mismatch) return held;
  return Judgement{.verdict = Verdict::Error,
                   .reason = "expected-words",
                   .detail =
                       "the program gives other words before any pass has run: " + held.detail};
}

} // namespace passproof::fuzz
