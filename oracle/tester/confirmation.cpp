// The part of `Tester` that makes sure that a fault shows in a run which a device could make. A
// lone invocation is quick to run, but the others may do the work that it leaves, or make `before`
// undefined.

#include <algorithm>

#include "passproof/oracle/launch_keys.h"
#include "passproof/oracle/tester/shrink.h"
#include "passproof/oracle/tester/tester.h"

namespace passproof::oracle {
namespace {

constexpr std::uint64_t kLargestDispatch = 1U << 17U;
/// How many inputs are shrunk in the hope that their workgroup then fits in the buffers.
constexpr std::uint32_t kMostRetries = 3;

bool startsLater(const Input& input) {
  const auto first = input.find(kFirstGroupKey);
  return first != input.end() && std::ranges::any_of(first->second, std::identity());
}

/// The workgroups along each axis, from the very first to the last that the input speaks of.
/// Nothing if there are too many to run.
std::optional<std::vector<std::uint32_t>> wholeDispatchOf(const Input& input, std::uint64_t size) {
  std::vector<std::uint32_t> counts;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::uint64_t count = isCrowded(input)
                                    ? std::uint64_t{wordOr(input, kFirstGroupKey, axis, 0)} +
                                          wordOr(input, kDispatchKey, axis, 1)
                                    : wordOr(input, kGroupCountKey, axis, 1);
    size *= count;
    if (size > kLargestDispatch) return std::nullopt;
    counts.push_back(static_cast<std::uint32_t>(count));
  }
  return counts;
}

} // namespace

Outcome Tester::runWhole(Input& input, std::uint64_t fuel) {
  runUntilLongEnough(input, fuel, 4 * kLargestDispatch);
  if (firstConflict_.empty()) firstConflict_ = trial_.seenBefore().conflict;
  return trial_.runAfter(input);
}

Tester::Confirmation Tester::confirm(const Input& input, std::uint64_t fuel) {
  Confirmation first = confirmAsItIs(input, fuel);
  if (first.shown || first.isMadeUpFor || isCrowded(input) || evidence_.unconfirmed >= kMostRetries)
    return first;
  return confirmAsItIs(shrink(trial_, input, fuel), fuel);
}

Tester::Confirmation Tester::confirmAsItIs(const Input& input, std::uint64_t fuel) {
  if (crowds().countsWorkgroups()) return confirmInWholeDispatch(input, fuel);
  Input crowd = input;
  const bool mayShareWork =
      crowds().interacts() && trial_.before().interfaceFor(input).hasWorkgroups();
  if (crowds().mayRefute(input) || (mayShareWork && !isCrowded(input))) {
    crowds().surround(crowd);
    const Outcome outcome = runWhole(crowd, fuel);
    // A float often leaves some other invocation's path open.
    if (!isFault(outcome) && (outcome != Outcome::Undecided || !trial_.seemsFaulty(crowd)))
      return {.isMadeUpFor = outcome == Outcome::Agrees &&
                             trial_.before().interfaceFor(crowd).hasWorkgroups()};
  }
  if (mayShareWork && needsLaterStart(crowd, fuel)) return {};
  return {input};
}

/// A program that knows how many workgroups there are can move work from one to another.
Tester::Confirmation Tester::confirmInWholeDispatch(const Input& input, std::uint64_t fuel) {
  if (isCrowded(input) && !startsLater(input)) return {input};
  Input whole = input;
  crowds().surround(whole);
  const Outcome outcome = runWhole(whole, fuel);
  if (isFault(outcome)) return {whole};
  const auto counts = wholeDispatchOf(input, trial_.before().interfaceFor(input).invocations());
  if (!counts) return {};
  whole[kDispatchKey] = *counts;
  const Outcome stated = runWhole(whole, fuel);
  if (isFault(stated)) return {whole};
  if (stated == Outcome::Undecided && trial_.seemsFaulty(whole)) return {input};
  return {.isMadeUpFor = stated == Outcome::Agrees};
}

/// Whether the fault is gone once the dispatch starts at its first workgroup, as nearly all do.
/// That one may set a flag for all the others.
bool Tester::needsLaterStart(const Input& crowd, std::uint64_t fuel) {
  if (!startsLater(crowd)) return false;
  Input whole = crowd;
  for (std::uint32_t& group : whole[kFirstGroupKey]) group = std::min(group, 1U);
  if (whole != crowd && !isFault(runWhole(whole, fuel))) whole = crowd;
  const auto counts = wholeDispatchOf(whole, trial_.before().interfaceFor(whole).invocations());
  if (!counts) return false;
  whole.erase(kFirstGroupKey);
  whole[kDispatchKey] = *counts;
  return runWhole(whole, fuel) == Outcome::Agrees;
}

} // namespace passproof::oracle
