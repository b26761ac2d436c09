#include <gtest/gtest.h>

#include "passproof/ir/clone.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/control.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/layout.h"
#include "passproof/ir/types.h"
#include "support.h"

namespace passproof::ir {
namespace {

constexpr const char* kTwoArrays = R"(
generic @g(%T: type) {
  func %f(%a: array<array<%T, 2>, 3>, %b: array<array<u32, 2>, 3>, %c: array<%T, 5>) -> void {
    return
  }
  yield %f
})";

TEST(Hoistables, ExistOnceInTheOutermostScope) {
  Module module = parseVerified(kTwoArrays);
  EXPECT_EQ(arrayType(arrayType(u32Type(module), 2), 3), named(module, "b")->type());
  EXPECT_EQ(named(module, "b")->type()->parent(), module.root());
  EXPECT_EQ(named(module, "a")->type()->parent(), module.find("g"));
  EXPECT_NE(literal(intType(module, 32, true), 2), u32Const(module, 2));
}

TEST(Hoistables, ReplacingAnOperandMergesInACascadeAndMovesTheRest) {
  Module module = parseVerified(kTwoArrays);
  const Ref merged = named(module, "a")->type();
  const std::uint32_t mergedId = merged->id();
  module.replaceUses(named(module, "T"), u32Type(module));

  EXPECT_EQ(named(module, "a")->type(), named(module, "b")->type());
  EXPECT_EQ(module.byId(mergedId), nullptr);
  EXPECT_EQ(merged.get(), named(module, "b")->type());
  EXPECT_EQ(named(module, "c")->type()->parent(), module.root());
  EXPECT_EQ(named(module, "f")->type()->parent(), module.root());
  verify(module);
}

TEST(Hoistables, ReplaceOperandReturnsTheSurvivor) {
  Module module = parseVerified(kTwoArrays);
  Inst* inner = named(module, "a")->type()->operand(0);
  Inst* existing = arrayType(u32Type(module), 2);
  EXPECT_EQ(module.replaceOperand(inner, 0, u32Type(module)), existing);
  EXPECT_EQ(named(module, "a")->type(), named(module, "b")->type());
  verify(module);
}

TEST(Hoistables, FollowAValueToAnotherScope) {
  Module module = parseVerified("generic @g(%T: type) {\nstruct %S {}\n"
                                "func %f(%p: ptr<%S>) -> void {\nreturn\n}\nyield %T\n}");
  named(module, "S")->moveTo(atEnd(module.root()));
  EXPECT_EQ(named(module, "p")->type()->parent(), module.root());
  verify(module);
}

TEST(Walking, ASnapshotSkipsWhatWasMergedOrErased) {
  Module module = parseVerified(kTwoArrays);
  std::vector<std::string> visited;
  for (Inst* user : snapshot(named(module, "T")->users())) {
    visited.push_back(printOperand(*user));
    module.replaceUses(named(module, "T"), u32Type(module));
    module.erase(module.find("g"));
    module.erase(arrayType(u32Type(module), 5));
  }
  EXPECT_EQ(visited, std::vector<std::string>{"array<%T, 5>"});
}

TEST(Walking, UnusedHoistablesAreNoRealUse) {
  const Module module = parseVerified("struct @S {}\nstruct @T {}\nglobal @g: ptr<@T, private>");
  ptrType(module.find("S"));
  EXPECT_FALSE(module.find("S")->uses().empty());
  EXPECT_FALSE(module.find("S")->isUsed());
  EXPECT_EQ(realUsers(*module.find("T")), std::vector{module.find("g")});
}

TEST(ModuleDeathTest, ErasingAUsedValueIsCaughtAtOnce) {
  Module module = parse(manualExample());
  EXPECT_DEATH(module.erase(named(module, "factor")), "erasedValueIsUnused");
}

TEST(Cloning, AModuleCopyPrintsTheSame) {
  const Module module = parse(manualExample());
  const Module copy = cloneModule(module);
  verify(copy);
  EXPECT_EQ(print(copy), print(module));
}

TEST(Cloning, MappedParametersSpecialiseABody) {
  Module module = parse(manualExample());
  Cloner cloner(module);
  cloner.map(named(module, "T"), module.find("Scale"));
  cloner.map(named(module, "w"), module.find("Scale_IStep"));
  cloner.map(named(module, "N"), u32Const(module, 3));
  const Inst* copy = cloner.clone(*named(module, "body"), atEnd(module.root()));
  EXPECT_EQ(printOperand(*copy->type()), "func(@Scale, array<u32, 3>) -> u32");
  verify(module);
}

TEST(Generics, AssociatedTypesResolveThroughAGenericTable) {
  Module module = parseVerified(R"(
interface @I(%Self, %self) {
  .Item: type
  .first: func(%Self) -> lookup(%self, .Item)
}
generic @Pair(%A: type) {
  struct %S { .small: u8, .items: array<%A, 2> }
  yield %S
}
generic @PairIsI(%B: type) {
  func %first(%p: specialize(@Pair, %B)) -> %B {
    %x: %B = extract %p, .items, 0
    return %x
  }
  table %t: table<@I, specialize(@Pair, %B)> { .Item = %B, .first = %first }
  yield %t
})");
  Inst* wide = intType(module, 64, false);
  const std::vector<Member> requirements =
      requirementsOf(specialize(module.find("PairIsI"), {wide}));
  EXPECT_EQ(printOperand(*resolve(requirements.at(1).type)), "func(specialize(@Pair, u64)) -> u64");

  const Layout layout = *naturalLayout(specialize(module.find("Pair"), {wide}));
  EXPECT_EQ(layout.size, 24U);
  EXPECT_EQ(layout.offsets, (std::vector<std::uint64_t>{0, 8}));
}

} // namespace
} // namespace passproof::ir
