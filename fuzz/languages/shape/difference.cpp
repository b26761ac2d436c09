#include "passproof/fuzz/languages/shape/difference.h"

#include <algorithm>
#include <functional>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace passproof::fuzz {
namespace {

/// What follows for an entry of a listing from its operands.
struct Derived {
  /// The same for entries of two listings that compute one thing in one way.
  std::uint64_t number = 0;
  /// The same, whatever the order of its own operands.
  std::uint64_t unordered = 0;
  std::uint8_t types = 0;
  bool isConstant = false;
  /// It would be a constant if the phis were.
  bool needsOnlyPhis = false;
  bool isInUse = false;
};

void derive(const Listing& listing, std::size_t index, std::vector<Derived>& all) {
  const Listed& listed = listing.all[index];
  Derived own{.number = std::hash<std::string>()(listed.name) + listed.detail,
              .types = listed.typeTraits,
              .isConstant =
                  listed.isConstant || (listed.role == Listed::Role::Value && !listed.isPhi)};
  own.unordered = own.number;
  own.needsOnlyPhis = own.isConstant || listed.isPhi;
  for (const std::size_t operand : listed.operands) {
    const bool isType = listing.all[operand].isType;
    if (listed.isPhi && !isType) continue;
    own.number = ((own.number << 7U | own.number >> 57U) * 0x100000001b3U) + all[operand].number;
    own.unordered += all[operand].number * (all[operand].number | 1U);
    if (isType || listed.isType) own.types |= all[operand].types;
    own.needsOnlyPhis = own.needsOnlyPhis && (isType || all[operand].needsOnlyPhis);
    own.isConstant = own.isConstant && (isType || all[operand].isConstant);
  }
  all[index] = own;
}

/// Takes operands before their users. One that leads back to its user counts as nothing.
std::vector<Derived> deriveAll(const Listing& listing) {
  std::vector<Derived> all(listing.all.size());
  std::vector<bool> isSeen(all.size());
  for (std::size_t root = 0; root < all.size(); ++root) {
    if (isSeen[root]) continue;
    isSeen[root] = true;
    for (std::vector<std::pair<std::size_t, std::size_t>> path = {{root, 0}}; !path.empty();) {
      const std::size_t index = path.back().first;
      const Listed& listed = listing.all[index];
      if (path.back().second == listed.operands.size()) {
        derive(listing, index, all);
        path.pop_back();
        continue;
      }
      const std::size_t operand = listed.operands[path.back().second++];
      if (isSeen[operand] || (listed.isPhi && !listing.all[operand].isType)) continue;
      isSeen[operand] = true;
      path.emplace_back(operand, 0);
    }
  }
  return all;
}

/// Marks these entries, their operands, and so on.
std::vector<bool> reachableFrom(const Listing& listing, std::vector<std::size_t> pending) {
  std::vector<bool> reached(listing.all.size());
  while (!pending.empty()) {
    const std::size_t index = pending.back();
    pending.pop_back();
    if (reached[index]) continue;
    reached[index] = true;
    const std::vector<std::size_t>& operands = listing.all[index].operands;
    pending.insert(pending.end(), operands.begin(), operands.end());
  }
  return reached;
}

void markUse(const Listing& listing, std::vector<Derived>& all) {
  std::vector<std::size_t> effects;
  for (std::size_t index = 0; index < all.size(); ++index) {
    if (listing.all[index].role == Listed::Role::Effect) effects.push_back(index);
  }
  const std::vector<bool> used = reachableFrom(listing, std::move(effects));
  for (std::size_t index = 0; index < all.size(); ++index) {
    const Listed& listed = listing.all[index];
    const bool decorates = listed.role == Listed::Role::Decoration && !listed.operands.empty();
    all[index].isInUse = used[decorates ? listed.operands[0] : index];
  }
}

class Analysis {
public:
  explicit Analysis(const Listing& listing) : listing_(&listing), derived_(deriveAll(listing)) {
    markUse(listing, derived_);
    for (std::size_t index = 0; index < derived_.size(); ++index) {
      if (!derived_[index].isInUse) continue;
      ++byNumber_[derived_[index].number];
      unordered_.insert(derived_[index].unordered);
      ++byName_[listing.all[index].name];
    }
  }

  [[nodiscard]] Occurrences operations() const {
    Occurrences found;
    for (std::size_t index = 0; index < derived_.size(); ++index) {
      const Listed::Role role = listing_->all[index].role;
      if (role == Listed::Role::Value || role == Listed::Role::Effect) note(index, found);
    }
    return found;
  }

  [[nodiscard]] Occurrences operationsMissingFrom(const Analysis& other) const {
    const auto isMissing = [&](std::size_t index) {
      return listing_->all[index].role != Listed::Role::Leaf &&
             other.countOf(derived_[index].number) < countOf(derived_[index].number);
    };
    Occurrences found;
    std::vector<std::size_t> changed;
    std::vector<std::size_t> removedStructure;
    for (std::size_t index = 0; index < derived_.size(); ++index) {
      const Listed& listed = listing_->all[index];
      if (!derived_[index].isInUse || !isMissing(index)) continue;
      const bool areFewer = other.countOf(listed.name) < countOf(listed.name);
      const bool isFirst = listed.isPhi || std::ranges::none_of(listed.operands, isMissing);
      if (!areFewer && isFirst && isAccess(listed.name)) {
        // Most likely it has only been given another variable, or a constant to store.
        found["access"] = {.weight = Weight::Declaration};
      } else if (areFewer || isFirst) {
        changed.push_back(index);
      }
      if (areFewer && weightOf(listed.name) == Weight::Structure) removedStructure.push_back(index);
    }
    // Arithmetic that made an index or a value for one of those has merely lost its user, unless it
    // could be folded.
    const std::vector<bool> wentAlong = reachableFrom(*listing_, std::move(removedStructure));
    for (const std::size_t index : changed) {
      const bool isArithmetic = weightOf(listing_->all[index].name) < Weight::Structure;
      if (wentAlong[index] && isArithmetic && !derived_[index].isConstant) continue;
      note(index, found);
      if (isArithmetic && other.countOf(derived_[index].number) == 0 &&
          other.unordered_.contains(derived_[index].unordered)) {
        found[listing_->all[index].name].wasReordered = true;
      }
    }
    return found;
  }

private:
  [[nodiscard]] std::size_t countOf(std::uint64_t number) const {
    return byNumber_.contains(number) ? byNumber_.at(number) : 0;
  }
  [[nodiscard]] std::size_t countOf(const std::string& name) const {
    return byName_.contains(name) ? byName_.at(name) : 0;
  }

  void note(std::size_t index, Occurrences& found) const {
    const Listed& listed = listing_->all[index];
    const Weight weight =
        listed.role == Listed::Role::Decoration ? Weight::Declaration : weightOf(listed.name);
    if (weight == Weight::None) return;
    Occurrence& occurrence = found[listed.name];
    occurrence.weight = weight;
    occurrence.followsAPhi =
        occurrence.followsAPhi && derived_[index].needsOnlyPhis && !derived_[index].isConstant;
    occurrence.isAgainstType = occurrence.isAgainstType || listed.isAgainstType;
    occurrence.hasVariable = occurrence.hasVariable || !derived_[index].isConstant;
    for (const std::size_t operand : listed.operands) occurrence.types |= derived_[operand].types;
  }

  const Listing* listing_;
  std::vector<Derived> derived_;
  /// Of the entries that are in use.
  std::unordered_map<std::uint64_t, std::size_t> byNumber_;
  std::unordered_map<std::string, std::size_t> byName_;
  std::unordered_set<std::uint64_t> unordered_;
};

} // namespace

Occurrences operationsIn(const Listing& listing) {
  return Analysis(listing).operations();
}

Occurrences operationsOnlyIn(const Listing& one, const Listing& other) {
  return Analysis(one).operationsMissingFrom(Analysis(other));
}

} // namespace passproof::fuzz
