#include <random>
#include <set>

#include <gtest/gtest.h>

#include "passproof/ir/text.h"
#include "passproof/ir/verify.h"
#include "passproof/passes/generics/migration.h"
#include "passproof/passes/registry.h"
#include "passproof/passes/support/work_list.h"

namespace passproof::tests {
namespace {

using passes::WorkList;

constexpr std::string_view kTwoFunctions = R"(passproof-ir 1
func @unused(%a: u32) -> u32 {
  %b: u32 = add %a, 1
  return %b
}
func @f(%x: u32) -> u32 [export] {
  %y: u32 = add %x, 2
  %z: u32 = mul %y, %y
  return %z
}
)";

/// The names of what the list gives, in order.
std::string drain(WorkList work) {
  std::string names;
  while (const ir::Inst* inst = work.pop()) {
    if (!inst->name().empty()) names += inst->name() + " ";
  }
  return names;
}

TEST(WorkList, StartsWithTheChosenInstructions) {
  const ir::Module module = ir::parse(kTwoFunctions);
  EXPECT_EQ(drain(WorkList::all(module)), "unused a b f x y z ");
  EXPECT_EQ(drain(WorkList::withOp(module, ir::Op::Add)), "b y ");
  EXPECT_EQ(drain(WorkList::under(*module.find("unused"))), "a b ");
  EXPECT_EQ(drain(WorkList::live(module)), "f x y z ");
}

TEST(WorkList, HoldsEachOnceAndSkipsTheErased) {
  ir::Module module = ir::parse(kTwoFunctions);
  WorkList work = WorkList::withOp(module, ir::Op::Add);
  const ir::Inst* x = *module.find("f")->params().begin();
  work.pushUsers(*x);
  work.pushUsers(*x->next());
  module.erase(module.find("unused"));
  EXPECT_EQ(drain(work), "y z ");
}

void expectNeedsAreMet(const std::vector<std::string>& order) {
  unsigned forms = passes::AnyForm;
  for (const std::string& name : order) {
    const passes::Pass* pass = passes::findPass(name);
    ASSERT_NE(pass, nullptr) << name;
    EXPECT_EQ(pass->needs & ~forms, 0U) << name << " comes too early";
    forms |= pass->gives;
  }
}

TEST(Registry, NamedPipelinesAreLegal) {
  for (const passes::Pipeline& pipeline : passes::allPipelines()) {
    expectNeedsAreMet(passes::expandPipelines({std::string(pipeline.name)}));
  }
}

TEST(Registry, RandomPipelinesAreLegalAndReachEveryPass) {
  std::mt19937 random(1);
  std::set<std::string> seen;
  for (int round = 0; round < 200; ++round) {
    const std::vector<std::string> order =
        passes::randomPipeline([&](std::uint32_t bound) { return random() % bound; });
    expectNeedsAreMet(order);
    seen.insert(order.begin(), order.end());
  }
  EXPECT_EQ(seen.size(), passes::allPasses().size());
}

TEST(Registry, NamesAnUnknownPass) {
  try {
    passes::expandPipelines({"dce", "dec"});
    FAIL();
  } catch (const ir::Error& error) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "'dec'", error.what());
  }
}

TEST(ChildMigration, ReusesWhatTheTargetHas) {
  const ir::Module module = ir::parse(R"(passproof-ir 1
generic @source(%N: u32) {
  %next: u32 = add %N, 1
  %twice: u32 = mul %next, 2
  yield %twice
}
generic @target(%M: u32) {
  %own: u32 = add %M, 1
  yield %own
}
)");
  const ir::Inst* source = module.find("source");
  ir::Inst* target = module.find("target");
  passes::ChildMigration migration(*source, target, passes::ChildMigration::Tables::Merge);
  EXPECT_EQ(migration.migrate(source->body().toVector()), 1U);
  EXPECT_EQ(migration.migrated(*source->body().begin()), target->operand(0));
  EXPECT_EQ(ir::print(*migration.migrated(source->operand(0))).substr(0, 25),
            "%twice: u32 = mul %own, 2");
  ir::verify(module);
}

} // namespace
} // namespace passproof::tests
