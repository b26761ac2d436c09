// Lines up the interfaces of two programs.

#include <algorithm>
#include <set>
#include <sstream>

#include <fmt/core.h>

#include "passproof/ir/outside/contracts.h"
#include "passproof/oracle/statics/interface.h"
#include "passproof/oracle/statics/reads.h"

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

/// The words of a contract, without some.
std::set<std::string> wordsBut(const std::string& text,
                               std::initializer_list<std::string_view> ignored) {
  std::set<std::string> words;
  std::istringstream stream(text);
  for (std::string word; stream >> word;) {
    if (word.ends_with(',')) word.pop_back();
    if (std::ranges::count(ignored, word) == 0) words.insert(word);
  }
  return words;
}

ContractChange::Kind kindOfChange(const std::string& subject, const std::string& from,
                                  const std::string& to) {
  const auto differOnlyIn = [&](std::initializer_list<std::string_view> words) {
    return wordsBut(from, words) == wordsBut(to, words);
  };
  if (subject == ir::outside::kMemoryModelSubject || differOnlyIn({"coherent"}))
    return ContractChange::Kind::Modelled;
  const bool isRefutable = subject == ir::outside::kShadingSubject ||
                           differOnlyIn({"Coherent", "Aliased", "NonReadable", "NonWritable",
                                         "Flat", "NoPerspective", "Centroid", "Sample"});
  return isRefutable ? ContractChange::Kind::Refutable : ContractChange::Kind::Opaque;
}

} // namespace

std::vector<SharedPair> matchShared(const Interface& before, const Interface& after) {
  std::vector<SharedPair> pairs;
  const auto pairUp = [&](const auto& belongTogether) {
    for (std::size_t left = 0; left < before.shared.size(); ++left) {
      for (std::size_t right = 0; right < after.shared.size(); ++right) {
        const bool isTaken = std::ranges::any_of(pairs, [&](const SharedPair& pair) {
          return pair.before == left || pair.after == right;
        });
        const Port& from = before.shared[left];
        const Port& to = after.shared[right];
        if (!isTaken && holdSameScalars(*from.type, *to.type) && belongTogether(from, to)) {
          pairs.push_back({left, right});
        }
      }
    }
  };
  pairUp([&](const Port& from, const Port& to) {
    return from.key == to.key && hasOwnName(from, before) && hasOwnName(to, after);
  });
  pairUp([](const Port& from, const Port& to) {
    return mayBeRead(*from.values.front()) && mayBeRead(*to.values.front());
  });
  pairUp([](const Port& /*from*/, const Port& /*to*/) { return true; });
  return pairs;
}

std::optional<ContractChange> changedContract(const Interface& before, const Interface& after) {
  std::optional<ContractChange> gravest;
  for (const auto& [subject, text] : before.contracts) {
    const auto other = after.contracts.find(subject);
    if (other == after.contracts.end() || other->second == text) continue;
    const ContractChange::Kind kind = kindOfChange(subject, text, other->second);
    if (gravest && gravest->kind >= kind) continue;
    gravest = {kind, fmt::format("{} changed from `{}` to `{}`, and no run shows what that does",
                                 subject, text, other->second)};
  }
  return gravest;
}

} // namespace passproof::oracle
