#include "passproof/oracle/evidence/changes.h"

#include <unordered_map>

#include <dtl/dtl.hpp>

#include "passproof/ir/watch.h"

namespace passproof::oracle {
namespace {

using Partners = std::unordered_map<const ir::Inst*, const ir::Inst*>;

/// Gives `--max-time` a way into the library's loop.
struct WatchedComparison : dtl::Compare<std::uint64_t> {
  [[nodiscard]] bool impl(const std::uint64_t& one, const std::uint64_t& other) const override {
    ir::Watch::count();
    return one == other;
  }
};

std::vector<std::uint64_t> textsOf(const std::vector<Line>& lines) {
  std::vector<std::uint64_t> texts;
  texts.reserve(lines.size());
  for (const Line& line : lines) texts.push_back(line.text);
  return texts;
}

/// The places in each listing of the lines that have the same text, in the same order.
std::vector<std::pair<std::size_t, std::size_t>> commonLines(const std::vector<Line>& before,
                                                             const std::vector<Line>& after) {
  dtl::Diff<std::uint64_t, std::vector<std::uint64_t>, WatchedComparison> diff(textsOf(before),
                                                                               textsOf(after));
  diff.compose();
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  std::size_t left = 0;
  std::size_t right = 0;
  for (const auto& [text, edit] : diff.getSes().getSequence()) {
    if (edit.type == dtl::SES_COMMON && before.at(left).text == after.at(right).text)
      pairs.emplace_back(left, right);
    if (edit.type != dtl::SES_ADD) ++left;
    if (edit.type != dtl::SES_DELETE) ++right;
  }
  return pairs;
}

/// Two operands that are both new become partners, as one has taken the place of the other.
bool usePartners(const ir::Inst& before, const ir::Inst& after, Partners& partners) {
  bool areAlike = before.operandCount() == after.operandCount();
  for (std::size_t index = 0; areAlike && index < before.operandCount(); ++index) {
    const ir::Inst* old = before.operand(index);
    const ir::Inst* fresh = after.operand(index);
    if (!isListed(*old)) continue;
    if (!partners.contains(old) && !partners.contains(fresh))
      partners.insert({{old, fresh}, {fresh, old}});
    const auto partner = partners.find(old);
    areAlike = partner != partners.end() && partner->second == fresh;
  }
  return areAlike;
}

std::vector<Line> linesNotKept(const std::vector<Line>& lines, const std::vector<bool>& isKept) {
  std::vector<Line> rest;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    if (!isKept[index]) rest.push_back(lines[index]);
  }
  return rest;
}

} // namespace

Changes changesBetween(const ir::Inst& before, const ir::Inst& after) {
  std::vector<Line> old = listingOf(before);
  std::vector<Line> fresh = listingOf(after);
  const auto pairs = commonLines(old, fresh);
  Partners partners;
  for (const auto& [left, right] : pairs)
    partners.insert({{old[left].inst, fresh[right].inst}, {fresh[right].inst, old[left].inst}});

  Partners alike = partners;
  std::vector<bool> isOldKept(old.size());
  std::vector<bool> isFreshKept(fresh.size());
  for (const auto& [left, right] : pairs) {
    const bool meetsOthers = ir::info(old[left].inst->op()).typing == ir::Typing::External;
    if (meetsOthers && (old[left].depth != fresh[right].depth ||
                        (old[left].partedBy == nullptr) != (fresh[right].partedBy == nullptr)))
      continue;
    isOldKept[left] = isFreshKept[right] =
        usePartners(*old[left].inst, *fresh[right].inst, partners);
  }
  return {linesNotKept(old, isOldKept), linesNotKept(fresh, isFreshKept), std::move(old),
          std::move(fresh), std::move(alike)};
}

} // namespace passproof::oracle
