// Several invocations of one program, which take turns over the same shared state.

#include <deque>
#include <vector>

#include "passproof/oracle/interpreter/invocation.h"
#include "support.h"

namespace passproof::oracle::tests {
namespace {

using Numbers = std::vector<std::uint64_t>;

/// Two invocations of an `@main` that has its index in `%id`, the other's in `%peer`, and its own
/// word of buffer 0.1 at `%result`.
class TwoInvocations {
public:
  explicit TwoInvocations(const std::string& body, const std::string& definitions = "",
                          std::uint64_t maxSteps = 1U << 20U)
      : module_(moduleOf(R"(
global @out: ptr<unsized<u32>, storage> [binding(0, 1)]
global @index: ptr<u32, input> [builtin("LocalInvocationIndex")]
)" + definitions + R"(
func @main() -> void [entry(2, 1, 1)] {
  %id: u32 = load @index
  %peer: u32 = xor %id, 1
  %result: ptr<u32, storage> = address @out, %id
)" + body + "\nreturn\n}")),
        program_(*module_.find("main"), {}) {
    for (unsigned index = 0; index < 2; ++index) invocations_.emplace_back(program_, shared_);
    start(maxSteps);
  }

  void start(std::uint64_t maxSteps = 1U << 20U) {
    shared_.start(program_, buffers_, {.maxSteps = maxSteps}, observation_);
    for (std::uint32_t index = 0; index < 2; ++index) {
      invocations_[index].start({{"builtin.LocalInvocationIndex", {index}}});
    }
  }

  Invocation& operator[](std::size_t index) { return invocations_[index]; }

  /// Resumes each once, and expects both to pause for this reason.
  void expectBoth(Pause pause) {
    for (Invocation& invocation : invocations_) EXPECT_EQ(invocation.resume(), pause);
  }

  [[nodiscard]] Numbers results() const {
    Numbers numbers;
    for (const Cell word : observation_.regions.front().words) {
      numbers.push_back(word.doubt == 0 ? word.bits : kNotDefined);
    }
    return numbers;
  }

  static constexpr std::uint64_t kNotDefined = UINT64_MAX;

private:
  ir::Module module_;
  Input buffers_ = {{"0.1", {0, 0}}};
  Program program_;
  Observation observation_;
  SharedState shared_;
  std::deque<Invocation> invocations_;
};

constexpr const char* kSlots = "global @slots: ptr<array<u32, 2>, workgroup>\n";
constexpr const char* kTotal = "global @total: ptr<u32, workgroup>\n";

TEST(Invocations, ShareWorkgroupMemoryAndBuffers) {
  TwoInvocations two(R"(
  %mine: ptr<u32, workgroup> = address @slots, %id
  %theirs: ptr<u32, workgroup> = address @slots, %peer
  %gift: u32 = add %id, 10
  store %mine, %gift
  barrier "control", 1
  %got: u32 = load %theirs
  store %result, %got)",
                     kSlots);
  two.expectBoth(Pause::Barrier);
  EXPECT_EQ(two[0].covered(), ir::kCoversWorkgroup);
  EXPECT_EQ(two[1].resume(), Pause::Finished);
  EXPECT_EQ(two.results(), (Numbers{0, 10}));
  EXPECT_EQ(two[0].resume(), Pause::Finished);
  EXPECT_EQ(two.results(), (Numbers{11, 10}));
}

TEST(Invocations, KeepTheirOwnRegistersAndVariables) {
  TwoInvocations two(R"(
  %hundreds: u32 = mul %id, 100
  %local: ptr<u32> = var
  %tens: u32 = mul %id, 10
  store %local, %tens
  store @own, %id
  barrier "control", 1
  %a: u32 = load %local
  %b: u32 = load @own
  %c: u32 = add %a, %b
  %d: u32 = add %c, %hundreds
  store %result, %d)",
                     "global @own: ptr<u32, private>");
  two.expectBoth(Pause::Barrier);
  two.expectBoth(Pause::Finished);
  EXPECT_EQ(two.results(), (Numbers{0, 111}));
}

TEST(Invocations, SeeEachOthersStoresToAConstantAddress) {
  TwoInvocations two(R"(
  %mark: u32 = add %id, 7
  store @total, %mark
  barrier "control", 1
  %last: u32 = load @total
  store %result, %last)",
                     kTotal);
  two.expectBoth(Pause::Barrier);
  two.expectBoth(Pause::Finished);
  EXPECT_EQ(two.results(), (Numbers{8, 8}));
}

TEST(Invocations, FindWorkgroupMemoryInitialisedOncePerRun) {
  TwoInvocations two(R"(
  %old: u32 = atomic "add", @total, 1
  barrier "control", 1
  %sum: u32 = load @total
  %both: u32 = mul %sum, %old
  store %result, %both)",
                     "global @total: ptr<u32, workgroup> = 5");
  for (unsigned round = 0; round < 2; ++round) {
    two.expectBoth(Pause::Barrier);
    two.expectBoth(Pause::Finished);
    EXPECT_EQ(two.results(), (Numbers{35, 42}));
    two.start();
  }
}

/// Gives `%value` to the other invocation, and returns twice what that gave, plus its own.
constexpr const char* kSwap = R"(
global @slots: ptr<array<u32, 2>, workgroup>
func @swap(%me: u32, %value: u32) -> u32 {
  %other: u32 = xor %me, 1
  %mine: ptr<u32, workgroup> = address @slots, %me
  %theirs: ptr<u32, workgroup> = address @slots, %other
  store %mine, %value
  barrier "control", 1
  %got: u32 = load %theirs
  barrier "control", 1
  %twice: u32 = add %got, %got
  %sum: u32 = add %twice, %value
  return %sum
})";

TEST(Invocations, PauseInsideACallInsideALoop) {
  TwoInvocations two(R"(
  loop ^head(0, %id), merge ^done, continue ^next
^head(%i: u32, %value: u32):
  %more: bool = ult %i, 3
  if %more, ^work, ^done, merge ^work
^work:
  br ^next
^next:
  %swapped: u32 = call @swap, %id, %value
  %i1: u32 = add %i, 1
  br ^head(%i1, %swapped)
^done:
  store %result, %value)",
                     kSwap);
  for (unsigned barrier = 0; barrier < 6; ++barrier) {
    // Who goes first must not matter.
    const std::size_t first = barrier % 3 % 2;
    EXPECT_EQ(two[first].resume(), Pause::Barrier);
    EXPECT_EQ(two[1 - first].resume(), Pause::Barrier);
  }
  two.expectBoth(Pause::Finished);
  // (0, 1), (2, 1), (4, 5), and then:
  EXPECT_EQ(two.results(), (Numbers{14, 13}));
  EXPECT_EQ(two[0].fuel().longestLoop, 4U);
  EXPECT_EQ(two[1].fuel().iterations, 4U);
}

TEST(Invocations, PauseAtDifferentDepthsOfARecursion) {
  TwoInvocations two(R"(
  %depth: u32 = add %id, 2
  %sum: u32 = call @descend, %depth
  store %result, %sum)",
                     R"(
func @descend(%n: u32) -> u32 {
  %isLast: bool = eq %n, 0
  if %isLast, ^wait, ^deeper, merge ^deeper
^wait:
  barrier "control", 0
  return 0
^deeper:
  %less: u32 = sub %n, 1
  %rest: u32 = call @descend, %less
  %all: u32 = add %rest, %n
  return %all
})");
  // The second goes deeper, so the code grows while the first is paused.
  two.expectBoth(Pause::Barrier);
  two.expectBoth(Pause::Finished);
  EXPECT_EQ(two.results(), (Numbers{3, 6}));
}

TEST(Invocations, RunCodeThatAnotherHadTranslated) {
  TwoInvocations two(R"(
  barrier "control", 0
  %late: u32 = call @scale, %id
  store %result, %late)",
                     "func @scale(%n: u32) -> u32 {\n%r: u32 = add %n, 1234\nreturn %r\n}");
  two.expectBoth(Pause::Barrier);
  two.expectBoth(Pause::Finished);
  EXPECT_EQ(two.results(), (Numbers{1234, 1235}));
}

TEST(Invocations, FaultAlone) {
  TwoInvocations two(R"(
  barrier "control", 0
  %quotient: u32 = udiv 9, %id
  store %result, %quotient)");
  two.expectBoth(Pause::Barrier);
  for (unsigned again = 0; again < 2; ++again) {
    EXPECT_EQ(two[0].resume(), Pause::Faulted);
    EXPECT_EQ(two[1].resume(), Pause::Finished);
  }
  EXPECT_STREQ(two[0].ending().cause, "division by zero");
  EXPECT_EQ(two[1].ending().status, Observation::Status::Finished);
  EXPECT_EQ(two.results(), (Numbers{0, 9}));
}

TEST(Invocations, BurnTheirOwnFuel) {
  TwoInvocations two(R"(
  %rounds: u32 = mul %peer, 1000
  loop ^head(0), merge ^done, continue ^next
^head(%i: u32):
  %more: bool = ule %i, %rounds
  if %more, ^work, ^done, merge ^work
^work:
  br ^next
^next:
  %i1: u32 = add %i, 1
  br ^head(%i1)
^done:
  store %result, %i)",
                     "", 500);
  EXPECT_EQ(two[0].resume(), Pause::Faulted);
  EXPECT_EQ(two[0].ending().status, Observation::Status::OutOfFuel);
  EXPECT_EQ(two[1].resume(), Pause::Finished);
  EXPECT_EQ(two.results(), (Numbers{0, 1}));
}

TEST(Invocations, AreDemotedAlone) {
  TwoInvocations two(R"(
  %isFirst: bool = eq %id, 0
  if %isFirst, ^helper, ^join, merge ^join
^helper:
  demote
  br ^join
^join:
  store %result, 5)");
  two.expectBoth(Pause::Finished);
  EXPECT_TRUE(two[0].isDiscarded());
  EXPECT_FALSE(two[1].isDiscarded());
  EXPECT_EQ(two.results(), (Numbers{0, 5}));
}

TEST(Invocations, WaitForTheResultOfACollective) {
  TwoInvocations two(R"(
  %own: u32 = add %id, 20
  %sum: u32 = collective "alone OpGroupNonUniformIAdd 0", %own
  store %result, %sum)");
  two.expectBoth(Pause::Collective);
  const NamedStep& step = two[0].waitsAt();
  const std::uint32_t operand = step.operands.front().at;
  const Cell sum = {two[0].cells()[operand].bits + two[1].cells()[operand].bits};
  two[0].cells()[step.result.at] = two[1].cells()[step.result.at] = sum;
  two.expectBoth(Pause::Finished);
  EXPECT_EQ(two.results(), (Numbers{41, 41}));
}

TEST(Invocations, FaultWhenALoopOverWorkgroupMemoryRepeatsAState) {
  const auto statusOf = [](const std::string& increment) {
    TwoInvocations two(R"(
  store @total, 0
  loop ^head, merge ^done, continue ^next
^head:
  %old: u32 = load @total
  %new: u32 = add %old, )" +
                           increment +
                           R"(
  store @total, %new
  %more: bool = ult %new, 3000
  if %more, ^work, ^done, merge ^work
^work:
  br ^next
^next:
  br ^head
^done:)",
                       kTotal);
    two[0].resume();
    return two[0].ending().status;
  };
  EXPECT_EQ(statusOf("1"), Observation::Status::Finished);
  EXPECT_EQ(statusOf("0"), Observation::Status::Repeats);
}

} // namespace
} // namespace passproof::oracle::tests
