// Lines up the interfaces of two programs.

#include <algorithm>

#include <fmt/core.h>

#include "passproof/oracle/statics/interface.h"

namespace passproof::oracle {
namespace {

bool holdSameScalars(const Type& left, const Type& right) {
  if (left.isScalar() || right.isScalar()) return left.op == right.op && left.width == right.width;
  if (left.op != right.op || left.count != right.count) return false;
  if (!left.is(ir::Op::Struct)) return holdSameScalars(*left.element, *right.element);
  return std::ranges::equal(left.fields, right.fields, [](const Field& a, const Field& b) {
    return holdSameScalars(*a.type, *b.type);
  });
}

/// A name that is a number is an id, which a compiler may give to something else.
bool hasOwnName(const Port& port, const Interface& interface) {
  return port.values.front()->name().find_first_not_of("0123456789") != std::string::npos &&
         std::ranges::count(interface.shared, port.key, &Port::key) == 1;
}

} // namespace

std::vector<SharedPair> matchShared(const Interface& before, const Interface& after) {
  std::vector<SharedPair> pairs;
  const auto pairUp = [&](bool isCertain, const auto& belongTogether) {
    for (std::size_t left = 0; left < before.shared.size(); ++left) {
      for (std::size_t right = 0; right < after.shared.size(); ++right) {
        const bool isTaken = std::ranges::any_of(pairs, [&](const SharedPair& pair) {
          return pair.before == left || pair.after == right;
        });
        const Port& from = before.shared[left];
        const Port& to = after.shared[right];
        if (!isTaken && holdSameScalars(*from.type, *to.type) && belongTogether(from, to)) {
          pairs.push_back({left, right, isCertain});
        }
      }
    }
  };
  pairUp(true, [&](const Port& from, const Port& to) {
    return from.key == to.key && hasOwnName(from, before) && hasOwnName(to, after);
  });
  const bool isOneLeft =
      before.shared.size() == pairs.size() + 1 && after.shared.size() == pairs.size() + 1;
  pairUp(isOneLeft, [](const Port& /*from*/, const Port& /*to*/) { return true; });
  return pairs;
}

std::optional<std::string> changedContract(const Interface& before, const Interface& after) {
  for (const auto& [subject, text] : before.contracts) {
    const auto other = after.contracts.find(subject);
    if (other == after.contracts.end() || other->second == text) continue;
    return fmt::format("{} changed from `{}` to `{}`, which no run can show", subject, text,
                       other->second);
  }
  return std::nullopt;
}

} // namespace passproof::oracle
