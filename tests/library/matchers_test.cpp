#include "passproof/matchers.h"

#include <gmock/gmock.h>

namespace passproof {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kSum = R"(passproof-ir 1
func @sum(%x: u32, %y: u32) -> u32 [export] {
  %r: u32 = add %x, %y
  return %r
})";

ir::Inst& addOf(ir::Module& module) {
  return **module.find("sum")->firstChild()->body().begin();
}

Changed leave(ir::Module& /*module*/) {
  return Changed::No;
}

Changed commute(ir::Module& module) {
  ir::Inst& add = addOf(module);
  add.setOperands({add.operand(1), add.operand(0)});
  return Changed::Yes;
}

Changed doubleFirst(ir::Module& module) {
  addOf(module).setOperand(1, addOf(module).operand(0));
  return Changed::Yes;
}

std::string complaintAbout(PassMatcher::Run pass) {
  testing::StringMatchResultListener listener;
  EXPECT_FALSE(testing::ExplainMatchResult(IsPreservedBy(pass), kSum, &listener));
  return listener.str();
}

TEST(Matchers, AcceptALegalRewrite) {
  EXPECT_THAT(kSum, IsPreservedBy(commute));
  EXPECT_THAT(std::string(kSum), IsProvablyRewrittenBy(commute));
  const ir::Module module = ir::parse(kSum);
  EXPECT_THAT(module, IsProvablyRewrittenBy(commute));
  EXPECT_THAT(ir::print(module), HasSubstr("add %x, %y"));
}

TEST(Matchers, TellAnIdlePassFromAProvedOne) {
  EXPECT_THAT(kSum, IsPreservedBy(leave));
  EXPECT_THAT(kSum, Not(IsProvablyRewrittenBy(leave)));
}

TEST(Matchers, ShowTheInputAndTheChangeOfAMismatch) {
  EXPECT_THAT(complaintAbout(doubleFirst),
              AllOf(HasSubstr("mismatch: the pass changed the result"), HasSubstr("input"),
                    HasSubstr("-   %r: u32 = add %x, %y"), HasSubstr("+   %r: u32 = add %x, %x")));
  EXPECT_THAT(kSum, Not(IsProvablyRewrittenBy(doubleFirst)));
}

TEST(Matchers, RefuseAPassThatBreaksTheRules) {
  EXPECT_THAT(complaintAbout([](ir::Module& module) {
                addOf(module).setOperand(0, ir::boolConst(module, true));
                return Changed::Yes;
              }),
              HasSubstr("invalid: the pass made a malformed module"));
  EXPECT_THAT(complaintAbout([](ir::Module& module) {
                commute(module);
                return Changed::No;
              }),
              HasSubstr("it reported no change"));
  EXPECT_THAT(complaintAbout([](ir::Module&) -> Changed { throw ir::Error("not today"); }),
              AllOf(HasSubstr("rejected"), HasSubstr("not today")));
}

TEST(Matchers, ThrowOnAMalformedModule) {
  EXPECT_THROW(testing::Value("passproof-ir 1\nfunc @", Not(IsPreservedBy(leave))), ir::Error);
}

} // namespace
} // namespace passproof
