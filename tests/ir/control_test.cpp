#include <gtest/gtest.h>

#include "passproof/ir/analysis/dominators.h"
#include "passproof/ir/analysis/structure.h"
#include "passproof/ir/control.h"
#include "support.h"

namespace passproof::ir {
namespace {

// The blocks are listed out of order on purpose.
constexpr const char* kLoopWithBreak = R"(
func @f(%c: bool) -> u32 {
^entry:
  loop ^head(0), merge ^done, continue ^next
^done(%r: u32):
  return %r
^next:
  br ^head(1)
^leave:
  br ^done(%i)
^stay:
  br ^next
^head(%i: u32):
  if %c, ^leave, ^stay, merge ^stay
})";

std::string namesOf(const std::vector<Inst*>& blocks) {
  std::string names;
  for (const Inst* block : blocks) names += block->name() + " ";
  return names;
}

TEST(Control, AConstructsBlocksComeBeforeItsContinueAndMerge) {
  const Module module = parseVerified(kLoopWithBreak);
  const Structure structure(*module.find("f"));
  EXPECT_EQ(namesOf(structure.order()), "entry head leave stay next done ");
  const Construct* loop = structure.ownerOf(named(module, "done"));
  EXPECT_EQ(namesOf(structure.blocksOf(*loop)), "head leave stay next ");
  EXPECT_EQ(structure.constructOf(named(module, "leave"))->parent, loop);
  EXPECT_EQ(structure.constructOf(named(module, "next"))->kind, Construct::Kind::Continue);
}

TEST(Control, ABackEdgeWithNoLoopIsNotStructured) {
  const Module module = parseVerified(kLoopWithBreak);
  terminatorOf(*named(module, "stay"))->setOperand(0, named(module, "stay"));
  EXPECT_THROW(Structure(*module.find("f")), NotStructured);
}

TEST(Control, DominanceFollowsEdgesAndNotMergeLabels) {
  const Module module = parseVerified(kLoopWithBreak);
  const Dominators dominators(*module.find("f"));
  EXPECT_EQ(dominators.immediate(named(module, "done")), named(module, "leave"));
  EXPECT_TRUE(dominators.dominates(named(module, "head"), named(module, "next")));
  EXPECT_FALSE(dominators.dominates(named(module, "stay"), named(module, "done")));
  EXPECT_FALSE(dominators.dominates(named(module, "next"), named(module, "head")));
}

TEST(Control, PruningEmptiesLabelsThatAreStillNamed) {
  const Module module = parseVerified(kLoopWithBreak);
  Inst* func = module.find("f");
  EXPECT_FALSE(pruneUnreachable(func));
  redirectEdges(terminatorOf(*named(module, "head")), named(module, "stay"),
                named(module, "leave"));
  EXPECT_TRUE(pruneUnreachable(func));
  EXPECT_EQ(print(*named(module, "stay")), "^stay:\n  unreachable");
  EXPECT_EQ(print(*named(module, "next")), "^next:\n  br ^head(undef<u32>)");
  EXPECT_FALSE(pruneUnreachable(func));
  verify(module);
}

TEST(Control, ErasingAParameterErasesItsArguments) {
  Module module = parseVerified(kLoopWithBreak);
  setArguments(terminatorOf(*named(module, "leave")),
               argumentsOf(*terminatorOf(*named(module, "next"))));
  eraseBlockParam(named(module, "i"));
  EXPECT_EQ(print(*terminatorOf(*named(module, "entry"))),
            "loop ^head, merge ^done, continue ^next");
  verify(module);
}

} // namespace
} // namespace passproof::ir
