#include "passproof/fuzz/generator/byte_source.h"
#include "passproof/ir/builder.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/control.h"
#include "passproof/passes/registry.h"
#include "support.h"

namespace passproof::test {
namespace {

/// Builds any control flow that the IR allows, where the generator builds what a language would:
/// arms and cases that run into each other, exits to any depth, and branches in a continue
/// construct. Each block mixes a number of its own into the one output word, which also decides
/// each branch.
class Tangle {
public:
  explicit Tangle(std::uint64_t seed) : random_({}, seed) {}

  ir::Module build() {
    ir::Module module = verified(withBuffers(R"(func @main() -> void [entry] {
      %from: ptr<u32, storage> = address @in, 0
      %to: ptr<u32, storage> = address @out, 0
      %x: u32 = load %from
      %state: ptr<u32> = var %x
      %fuel: ptr<u32> = var 9
      %last: u32 = load %state
      store %to, %last
      return
    })"));
    func_ = module.find("main");
    for (ir::Inst* inst : func_->firstChild()->children().toVector()) {
      if (inst->name() == "state") state_ = inst;
      if (inst->name() == "fuel") fuel_ = inst;
    }
    ir::Inst* end = ir::splitBlock(fuel_->next());
    fill(func_->firstChild(), end, {}, 3);
    return module;
  }

private:
  using Blocks = std::vector<ir::Inst*>;

  ir::Inst* number(std::uint32_t value) { return ir::u32Const(func_->module(), value); }
  ir::Inst* newBlock() { return ir::makeBlock(ir::atEnd(func_)); }

  /// Gives a number under 4.
  ir::Inst* mix(ir::Builder& builder) {
    ir::Inst* sum =
        builder.compute(ir::Op::Add, {builder.load(state_), number(random_.below(999))});
    ir::Inst* mixed = builder.compute(ir::Op::Mul, {sum, number(0x9e3779b1)});
    builder.store(state_, mixed);
    return builder.compute(ir::Op::LShr, {mixed, number(30)});
  }

  /// Makes `count` blocks, each of which goes on to a later one or to `merge`.
  Blocks arms(unsigned count, ir::Inst* merge, Blocks exits, unsigned depth) {
    exits.push_back(merge);
    Blocks made;
    while (made.size() < count) {
      ir::Inst* next = made.empty() || random_.percent(50) ? merge : random_.pick(made);
      made.push_back(newBlock());
      fill(made.back(), random_.percent(15) ? random_.pick(exits) : next, exits, depth);
    }
    made.push_back(random_.percent(70) ? merge : random_.pick(exits));
    return made;
  }

  void loop(ir::Builder& builder, ir::Inst* merge, Blocks exits, unsigned depth) {
    ir::Inst* header = newBlock();
    ir::Inst* next = newBlock();
    ir::Inst* latch = newBlock();
    ir::Inst* again = newBlock();
    builder.loop(header, merge, next);
    exits.insert(exits.end(), {merge, next});
    fill(header, next, exits, depth);
    fill(next, latch, random_.percent(25) ? Blocks{merge} : Blocks{}, depth / 2);

    ir::Builder last(ir::atEnd(latch));
    ir::Inst* left = last.compute(ir::Op::LShr, {last.load(fuel_), number(1)});
    last.store(fuel_, left);
    last.ifElse(last.compute(ir::Op::Ne, {left, number(0)}), again, merge, again);
    ir::Builder(ir::atEnd(again)).br(header);
  }

  void fill(ir::Inst* block, ir::Inst* next, const Blocks& exits, unsigned depth) {
    ir::Builder builder(ir::atEnd(block));
    if (depth == 0 || random_.percent(depth == 3 ? 0 : 40)) {
      if (random_.percent(60)) mix(builder);
      builder.br(next);
      return;
    }
    ir::Inst* choice = mix(builder);
    ir::Inst* merge = newBlock();
    if (random_.percent(30)) {
      loop(builder, merge, exits, depth - 1);
    } else if (random_.percent(60)) {
      const Blocks targets = arms(2, merge, exits, depth - 1);
      ir::Inst* ifTrue = random_.pick(targets);
      ir::Inst* ifFalse = random_.pick(targets);
      builder.ifElse(builder.compute(ir::Op::ULt, {choice, number(2)}), ifTrue, ifFalse, merge);
    } else {
      const Blocks targets = arms(4, merge, exits, depth - 1);
      std::vector<ir::Case> cases(3);
      for (std::uint32_t value = 0; value < cases.size(); ++value) {
        cases[value] = {number(value), random_.pick(targets)};
      }
      builder.switchOn(choice, merge, random_.pick(targets), cases);
    }
    fill(merge, next, exits, depth - 1);
  }

  fuzz::ByteSource random_;
  ir::Inst* func_ = nullptr;
  ir::Inst* state_ = nullptr;
  ir::Inst* fuel_ = nullptr;
};

TEST(Emit, AnyControlFlowOnceExitsAreSingleLevel) {
  const std::uint64_t count = programCount(700);
  std::uint64_t emittedAsItWas = 0;
  for (std::uint64_t seed = 0; seed < count; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    ir::Module module = Tangle(seed).build();
    ir::verify(module);
    if (seed % 2 == 1) passes::runPass(*passes::findPass("ssa"), module);
    try {
      expectRoundTrip(module);
      ++emittedAsItWas;
    } catch (const ir::Unsupported& error) {
      EXPECT_TRUE(holds(error.what(), "run `eliminate-multilevel-break` first"));
      passes::runPass(*passes::findPass("eliminate-multilevel-break"), module);
      EXPECT_NO_THROW(expectRoundTrip(module));
    }
  }
  EXPECT_GT(emittedAsItWas, count / 4);
}

} // namespace
} // namespace passproof::test
