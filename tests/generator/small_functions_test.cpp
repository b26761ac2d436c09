// Every function of two operations on two narrow numbers, proved under the value passes.

#include <cmath>
#include <map>

#include <gtest/gtest.h>

#include "passproof/ir/builder.h"
#include "passproof/ir/clone.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/text.h"
#include "passproof/ir/types.h"
#include "passproof/ir/verify.h"
#include "passproof/oracle/oracle.h"
#include "passproof/passes/registry.h"
#include "programs.h"

namespace passproof::fuzz {
namespace small_functions {
namespace {

using ir::Inst;
using ir::Op;
using ir::Typing;

/// Pairs of these add up to the width and to each end of a range, or lie just beside that.
constexpr auto kIntegers =
    std::to_array<std::uint64_t>({0, 1, 2, 4, 7, 0x40, 0x7f, 0x80, 0xfe, 0xff});
constexpr auto kFloats =
    std::to_array<double>({0.0, -0.0, 1, -1, 2, 3, 0x1p-15, 0x1p15, INFINITY, NAN});

/// The choices for one function, as the digits of a counter whose bases turn up on the way.
class Odometer {
public:
  std::size_t choose(std::size_t base) {
    if (next_ == digits_.size()) digits_.emplace_back(0, base);
    return digits_[next_++].first;
  }

  template <typename T> T pick(const std::vector<T>& choices) {
    return choices[choose(choices.size())];
  }

  /// False once all have been made.
  bool advance() {
    next_ = 0;
    while (!digits_.empty() && ++digits_.back().first == digits_.back().second) digits_.pop_back();
    return !digits_.empty();
  }

private:
  std::vector<std::pair<std::size_t, std::size_t>> digits_;
  std::size_t next_ = 0;
};

enum class Sort : std::uint8_t { Bool, Integer, Float };

/// One operation on the value before it, whose other operand is an earlier value or a constant.
struct Operation {
  Op op;
  /// An index into the earlier values of its sort, and then into the constants.
  std::size_t other = 0;
  bool isSwapped = false;
};

std::vector<Op> opsOn(Sort sort) {
  std::vector<Op> ops;
  for (const ir::OpInfo& row : ir::allOps()) {
    const bool isLogic = row.typing == Typing::Logic || row.typing == Typing::Equality;
    const bool isFloat = row.typing == Typing::Float || row.typing == Typing::FloatCompare;
    const bool fits = sort == Sort::Integer ? row.typing <= Typing::IntCompare
                                            : (sort == Sort::Bool ? isLogic : isFloat);
    if (fits && row.minOperands <= 2) ops.push_back(row.op);
  }
  return ops;
}

Sort sortAfter(Op op, Sort sort) {
  const Typing typing = ir::info(op).typing;
  const bool compares =
      typing == Typing::Equality || typing == Typing::IntCompare || typing == Typing::FloatCompare;
  return compares ? Sort::Bool : sort;
}

/// The earlier values are the two parameters and, for the second operation, the first one's result.
Operation chooseOperation(Odometer& choices, Sort sort, std::size_t earlier) {
  static const std::array kOps = {opsOn(Sort::Bool), opsOn(Sort::Integer), opsOn(Sort::Float)};
  Operation operation{choices.pick(kOps.at(static_cast<std::size_t>(sort)))};
  if (ir::info(operation.op).minOperands == 1) return operation;
  operation.other = choices.choose(earlier + (sort == Sort::Bool ? 2 : kIntegers.size()));
  // A commutative one takes its constant on one side only.
  const bool hasSides = !ir::has(operation.op, ir::Commutative) || operation.other < earlier;
  operation.isSwapped = hasSides && choices.choose(2) == 1;
  return operation;
}

Inst* emit(ir::Builder& builder, const Operation& operation, Inst* value,
           std::vector<Inst*> earlier) {
  if (ir::info(operation.op).minOperands == 1) return builder.compute(operation.op, {value});
  Inst* type = value->type();
  std::erase_if(earlier, [&](const Inst* it) { return it->type() != type; });
  for (std::size_t index = 0; index < kIntegers.size(); ++index) {
    earlier.push_back(ir::isFloatLike(type) ? ir::floatConst(type, kFloats.at(index))
                                            : ir::literal(type, kIntegers.at(index)));
  }
  Inst* other = earlier.at(operation.other);
  return operation.isSwapped ? builder.compute(operation.op, {other, value})
                             : builder.compute(operation.op, {value, other});
}

ir::Module functionOf(Sort sort, const Operation& first, const Operation& second) {
  ir::Module module;
  Inst* type = ir::boolType(module);
  if (sort != Sort::Bool)
    type = sort == Sort::Float ? ir::floatType(module, 16) : ir::intType(module, 8, false);
  Inst* func = ir::makeFunc(ir::atEnd(module.root()), "f", type, {type, type});
  func->decorate(Op::Export);
  std::vector<Inst*> values = func->params().toVector();
  ir::Builder builder(ir::atEnd(func->firstChild()));
  values.push_back(emit(builder, first, values.front(), values));
  Inst* result = emit(builder, second, values.back(), values);
  builder.ret(result);
  ir::updateFuncType(func, result->type());
  return module;
}

/// PASSPROOF_STRIDE=1 takes them all.
std::uint64_t stride() {
  const char* asked = std::getenv("PASSPROOF_STRIDE");
  return asked != nullptr ? std::stoull(asked) : 499;
}

TEST(SmallFunctions, KeepTheirMeaningUnderTheValuePasses) {
  oracle::Oracle judge({.inputs = 4});
  std::map<std::string_view, std::uint64_t> verdicts;
  Odometer choices;
  std::uint64_t index = 0;
  const std::uint64_t step = stride();
  do {
    const Sort sort = choices.pick<Sort>({Sort::Bool, Sort::Integer, Sort::Float});
    const Operation first = chooseOperation(choices, sort, 2);
    const Sort between = sortAfter(first.op, sort);
    const Operation second = chooseOperation(choices, between, between == sort ? 3 : 1);
    if (index++ % step != 0) continue;
    const ir::Module before = functionOf(sort, first, second);
    ir::Module after = ir::cloneModule(before);
    passes::Changed changed = passes::Changed::No;
    for (const char* name : {"peephole", "sccp", "remove-redundancy"}) {
      changed |= passes::runPass(*passes::findPass(name), after);
    }
    if (changed == passes::Changed::No) {
      ++verdicts["unchanged"];
      continue;
    }
    ASSERT_NO_THROW(ir::verify(after)) << ir::print(before);
    const oracle::Judgement judgement = judge.compare(before, after);
    ASSERT_FALSE(oracle::isFault(judgement.verdict)) << judgement.detail << "\n"
                                                     << ir::print(before) << ir::print(after);
    ++verdicts[oracle::nameOf(judgement.verdict)];
  } while (choices.advance());

  std::cout << index << " functions, of which one in " << step << " is checked:";
  for (const auto& [verdict, count] : verdicts) std::cout << " " << count << " " << verdict;
  std::cout << "\n";
  EXPECT_GT(verdicts["proved"], 20 * (verdicts["tested"] + verdicts["undecided"]));
}

} // namespace
} // namespace small_functions
} // namespace passproof::fuzz
