#include <algorithm>
#include <random>

#include <gtest/gtest.h>

#include "passproof/fuzz/report/diff.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz {
namespace {

std::vector<std::string> numberedLines(std::size_t count) {
  std::vector<std::string> lines;
  lines.reserve(count);
  for (std::size_t line = 1; line <= count; ++line) lines.push_back("line " + std::to_string(line));
  return lines;
}

std::string textOfDiff(const std::vector<DiffLine>& diff) {
  std::string text;
  for (const DiffLine& line : diff) text += line.mark + line.text + "\n";
  return text;
}

void expectBothTextsIn(const std::vector<std::string>& before,
                       const std::vector<std::string>& after) {
  std::vector<std::string> left;
  std::vector<std::string> right;
  for (const DiffLine& line : diffLines(join(before, "\n"), join(after, "\n"))) {
    if (line.mark != '+') left.push_back(line.text);
    if (line.mark != '-') right.push_back(line.text);
  }
  EXPECT_TRUE(left == before);
  EXPECT_TRUE(right == after);
}

TEST(Diff, ALongTextShowsOnlyItsChanges) {
  const std::vector<std::string> before = numberedLines(30'000);
  std::vector<std::string> after = before;
  after[20'000] = "changed";
  after[25'000].insert(0, "  ");
  after.erase(after.begin() + 1);
  EXPECT_EQ(
      textOfDiff(diffHunks(join(before, "\n"), join(after, "\n"))),
      "@@ -1,5 +1,4 @@\n line 1\n-line 2\n line 3\n line 4\n line 5\n"
      "@@ -19998,7 +19997,7 @@\n line 19998\n line 19999\n line 20000\n-line 20001\n+changed\n"
      " line 20002\n line 20003\n line 20004\n");
}

TEST(Diff, EitherTextMayBeEmpty) {
  EXPECT_EQ(textOfDiff(diffHunks("", "a\n")), "@@ -0,0 +1,1 @@\n+a\n");
  EXPECT_EQ(textOfDiff(diffHunks("a\n", "")), "@@ -1,1 +0,0 @@\n-a\n");
  EXPECT_EQ(textOfDiff(diffHunks("", "")), "");
}

TEST(Diff, ItHoldsBothTextsHoweverTheyDiffer) {
  std::mt19937 random(1);
  const auto drawn = [&](std::size_t count, unsigned kinds) {
    std::vector<std::string> lines(count);
    for (std::string& line : lines) line = std::to_string(random() % kinds);
    return lines;
  };
  for (unsigned round = 0; round < 200; ++round) {
    expectBothTextsIn(drawn(random() % 20, 5), drawn(random() % 20, 6));
  }
  // These take more comparisons than there are to be had.
  expectBothTextsIn(drawn(150'000, 1000), drawn(100'000, 1000));
}

TEST(Diff, AHugeOneIsCutShortAndSaysSo) {
  const std::vector<DiffLine> diff = diffHunks(join(numberedLines(50'000), "\n"), "other");
  EXPECT_LT(diff.size(), 21'000U);
  EXPECT_EQ(diff.back().text, " Not shown: 30001 more changed lines");
  EXPECT_PRED2(contains, diffHunks(std::string(1'100'000, '\n') + "a", "").back().text,
               "Only the first");
}

} // namespace
} // namespace passproof::fuzz
