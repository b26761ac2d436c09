#include "passproof/fuzz/check/explanation.h"

#include <algorithm>

#include "passproof/fuzz/languages/spirv/source_lines.h"
#include "passproof/ir/time_limit.h"
#include "passproof/oracle/explain/named_values.h"
#include "passproof/oracle/explain/parting.h"

namespace passproof::fuzz {

void explain(Result& fault, const Reading& before, const Reading& after) try {
  std::optional<oracle::Counterexample>& example = fault.judgement.counterexample;
  if (!example || !before.module || !after.module || before.binary.empty() || after.binary.empty())
    return;
  const auto entryOf = [&](const Reading& side) -> const ir::Inst* {
    const std::vector<ir::Inst*> roots = side.module->roots();
    const auto found = std::ranges::find(roots, fault.judgement.entry, &ir::Inst::name);
    return found != roots.end() ? *found : nullptr;
  };
  const ir::Inst* first = entryOf(before);
  const ir::Inst* second = entryOf(after);
  if (first == nullptr || second == nullptr) return;
  example->explanation = oracle::namesFor(*first, *example);
  const auto [inst, isGone] = oracle::partingOf(*first, *second, example->input);
  if (inst == nullptr) return;

  const bool isPair = !fault.afterFile.empty();
  const std::string name = isGone   ? (isPair ? fault.file : "before")
                           : isPair ? fault.afterFile
                                    : "after";
  const std::string place = placeOfWord((isGone ? before : after).binary, inst->position().column,
                                        *(isGone ? fault.before : fault.after), name);
  example->explanation.where = isGone && !place.empty() ? place + "  (only in `before`)" : place;
} catch (const ir::OutOfTime&) {
  // The fault stands without it.
  return;
} catch (const ir::Error&) {
  return;
}

} // namespace passproof::fuzz
