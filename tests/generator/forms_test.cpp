// All that docs/ir.md allows, each of which some generated program must have.

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include <gtest/gtest.h>

#include "passproof/ir/analysis/dominators.h"
#include "passproof/ir/analysis/structure.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/control.h"
#include "passproof/ir/generics.h"

#include "passproof/ir/types.h"
#include "programs.h"

namespace passproof::fuzz {
namespace forms {
namespace {

using ir::Inst;
using ir::Op;
using ir::Space;
using Kind = ir::Construct::Kind;

struct Form {
  std::string name;
  Op op;
  std::function<bool(Inst&)> holds = [](const Inst&) { return true; };
};

Inst* typeAt(const Inst& inst, std::size_t index) {
  return ir::resolve(inst.operand(index)->type());
}

bool anyOperand(const Inst& inst, const std::function<bool(Inst*)>& holds) {
  return std::ranges::any_of(inst.operands(), holds);
}

auto operandIs(std::size_t index, Op op) {
  return
      [=](const Inst& inst) { return index < inst.operandCount() && inst.operand(index)->is(op); };
}

auto operandHasType(std::size_t index, Op op) {
  return
      [=](const Inst& inst) { return index < inst.operandCount() && typeAt(inst, index)->is(op); };
}

auto someOperandIs(Op op) {
  return [=](const Inst& inst) { return anyOperand(inst, [&](Inst* it) { return it->is(op); }); };
}

auto hasType(Op op) {
  return [=](const Inst& inst) { return ir::resolve(inst.type())->is(op); };
}

auto operandCountIs(std::size_t count) {
  return [=](const Inst& inst) { return inst.operandCount() == count; };
}

auto standsIn(Op op) {
  return [=](const Inst& inst) { return inst.parent()->is(op); };
}

bool hasTwinSibling(const Inst& member) {
  return std::ranges::any_of(member.parent()->body(), [&](const Inst* other) {
    return other != &member && other->operand(1) == member.operand(1);
  });
}

/// Whether another top-level definition stands in this relation to it.
auto withAnother(const std::function<bool(const Inst&, const Inst&)>& related) {
  return [=](const Inst& inst) {
    return std::ranges::any_of(inst.module().root()->children(), [&](const Inst* other) {
      return other != &inst && other->op() == inst.op() && related(inst, *other);
    });
  };
}

bool comesBefore(const Inst& first, const Inst& second) {
  return std::ranges::count(ir::Chain<Inst>(first.next()).toVector(), &second) != 0;
}

bool sharesBinding(const Inst& left, const Inst& right) {
  const Inst* first = left.decoration(Op::Binding);
  const Inst* second = right.decoration(Op::Binding);
  return first != nullptr && second != nullptr && first->operands() == second->operands();
}

/// Whether it leaves to a block of an `owner` construct, out of a `crossed` one inside that.
auto exitsThrough(Kind crossed, Kind owner) {
  return [=](const Inst& jump) {
    const ir::Structure structure(*jump.scope());
    const ir::Construct* target = structure.ownerOf(jump.operand(0));
    if (target == nullptr || target->kind != owner) return false;
    for (const ir::Construct* from = structure.constructOf(jump.parent());
         from != nullptr && from != target; from = from->parent) {
      if (from->kind == crossed) return true;
    }
    return false;
  };
}

auto standsInside(Kind kind) {
  return [=](const Inst& inst) {
    const ir::Structure structure(*inst.scope());
    const ir::Construct* construct = structure.constructOf(inst.parent());
    return construct != nullptr && construct->kind == kind;
  };
}

bool isUsedAfterItsLoop(const Inst& value) {
  if (!value.parent()->is(Op::Block)) return false;
  const ir::Structure structure(*value.scope());
  const ir::Construct* loop = structure.constructOf(value.parent());
  return loop != nullptr && loop->kind == Kind::Loop &&
         std::ranges::any_of(ir::realUsers(value), [&](const Inst* user) {
           const ir::Construct* at = structure.constructOf(user->parent());
           return at != nullptr && !at->isInside(*loop);
         });
}

void addFlags(std::vector<Form>& forms) {
  const auto add = [&](const char* name, ir::Flag flag, std::initializer_list<Op> ops) {
    for (const Op op : ops) forms.push_back({name, op, [=](Inst& inst) { return inst.has(flag); }});
  };
  add("nsw", ir::NoSignedWrap, {Op::Add, Op::Sub, Op::Mul, Op::Neg, Op::Shl});
  add("nuw", ir::NoUnsignedWrap, {Op::Add, Op::Sub, Op::Mul, Op::Neg, Op::Shl});
  add("inexact", ir::Inexact, {Op::FAdd, Op::FMul});
  add("flush", ir::FlushDenorms, {Op::FAdd, Op::FMul});
  add("reassoc", ir::Reassociate, {Op::FAdd, Op::FMul});
  add("finite", ir::NoSpecials, {Op::FAdd, Op::FMul});
  add("relaxed", ir::Relaxed, {Op::FMul, Op::Add, Op::Load});
  add("volatile", ir::Volatile, {Op::Load, Op::Store});
}

void addTypes(std::vector<Form>& forms) {
  for (const unsigned width : {8U, 16U, 32U, 64U}) {
    const auto hasWidth = [=](Inst& type) { return ir::bitWidth(&type) == width; };
    const std::string bits = std::to_string(width);
    forms.push_back(
        {"u" + bits, Op::IntType, [=](Inst& it) { return hasWidth(it) && !ir::isSigned(&it); }});
    forms.push_back(
        {"i" + bits, Op::IntType, [=](Inst& it) { return hasWidth(it) && ir::isSigned(&it); }});
    if (width > 8) forms.push_back({"f" + bits, Op::FloatType, hasWidth});
  }
  for (const unsigned count : {2U, 3U, 4U}) {
    const auto hasCount = [=](Inst& type) { return ir::memberCount(&type) == count; };
    forms.push_back({std::to_string(count) + " lanes", Op::VectorType, hasCount});
    forms.push_back({std::to_string(count) + " columns", Op::MatrixType, hasCount});
  }
  for (unsigned space = 0; space <= static_cast<unsigned>(Space::Output); ++space) {
    forms.push_back({"space " + std::to_string(space), Op::PtrType,
                     [=](Inst& it) { return it.bits() == space; }});
  }
  for (const Op part : {Op::BoolType, Op::VectorType, Op::ArrayType, Op::Struct, Op::TableType,
                        Op::AnyType, Op::Param, Op::TypeOf}) {
    const std::string name = "of " + std::string(ir::info(part).text);
    for (const Op whole : {Op::ArrayType, Op::PtrType})
      forms.push_back({name, whole, operandIs(0, part)});
    if (part != Op::TypeOf)
      forms.push_back({"with a result " + name, Op::FuncType, operandIs(0, part)});
  }
  for (const Op param : {Op::PtrType, Op::FuncType, Op::UnsizedType, Op::TableType, Op::AnyType}) {
    forms.push_back(
        {"taking " + std::string(ir::info(param).text), Op::FuncType, operandIs(1, param)});
  }
  forms.insert(forms.end(),
               {
                   {"with a stride", Op::ArrayType, operandCountIs(3)},
                   {"with a stride", Op::UnsizedType, operandCountIs(2)},
                   {"as long as a generic's parameter", Op::ArrayType, operandIs(1, Op::Param)},
                   {"as long as a spec constant", Op::ArrayType, operandIs(1, Op::SpecConst)},
                   {"of a computed length", Op::ArrayType, operandIs(1, Op::Add)},
                   {"of void", Op::TableType, operandIs(1, Op::VoidType)},
                   {"of a generic interface", Op::TableType, operandIs(0, Op::Specialize)},
                   {"of a generic interface", Op::AnyType, operandIs(0, Op::Specialize)},
                   {"with an offset", Op::Field, operandCountIs(3)},
                   {"with a matrix layout", Op::Field, operandCountIs(5)},
                   {"that is unsized", Op::Field, operandIs(1, Op::UnsizedType)},
                   {"that is an existential", Op::Field, operandIs(1, Op::AnyType)},
                   {"with no field", Op::Struct, [](Inst& it) { return it.children().empty(); }},
                   {"scalar", Op::Zero, [](Inst& it) { return ir::isScalar(it.type()); }},
                   {"existential", Op::Zero, hasType(Op::AnyType)},
                   {"table", Op::Zero, hasType(Op::TableType)},
                   {"id", Op::Composite, hasType(Op::IdType)},
                   {"holding undef", Op::Composite, someOperandIs(Op::Undef)},
                   {"holding a table", Op::Composite, someOperandIs(Op::Table)},
                   {"holding a generic's parameter", Op::Composite, someOperandIs(Op::Param)},
               });
}

void addDefinitions(std::vector<Form>& forms) {
  for (const Op member : {Op::Struct, Op::Interface, Op::Table, Op::Generic, Op::Func, Op::Add}) {
    forms.push_back({"in a generic", member, standsIn(Op::Generic)});
    forms.push_back(
        {"yielding " + std::string(ir::info(member).text), Op::Generic, operandIs(0, member)});
  }
  for (const Op type : {Op::TypeKind, Op::TableType, Op::IntType, Op::BoolType, Op::FloatType}) {
    const std::string name(ir::info(type).text);
    forms.push_back({"of a generic, of " + name, Op::Param, [=](Inst& it) {
                       return it.parent()->is(Op::Generic) && it.type()->is(type);
                     }});
    forms.push_back({"of " + name, Op::Requirement, operandIs(1, type)});
  }
  forms.insert(
      forms.end(),
      {
          {"at the top level", Op::Add, standsIn(Op::Module)},
          {"yielding its parameter", Op::Generic, operandIs(0, Op::Param)},
          {"yielding a type over its parameters", Op::Generic, operandIs(0, Op::ArrayType)},
          {"of a run-time type", Op::Specialize, someOperandIs(Op::TypeOf)},
          {"of a run-time table", Op::Specialize, someOperandIs(Op::Select)},
          {"of a spec constant", Op::Specialize, someOperandIs(Op::SpecConst)},
          {"in an interface", Op::Specialize, standsIn(Op::Interface)},
          {"of a nested generic", Op::Specialize, operandIs(0, Op::Specialize)},
          {"of the conforming type", Op::Requirement, operandIs(1, Op::Param)},
          {"twice as a method", Op::Requirement,
           [](Inst& it) { return it.operand(1)->is(Op::FuncType) && hasTwinSibling(it); }},
          {"twice as a conformance", Op::Requirement,
           [](Inst& it) { return it.operand(1)->is(Op::TableType) && hasTwinSibling(it); }},
          {"of its own interface", Op::Requirement,
           [](Inst& it) {
             return it.operand(1)->is(Op::TableType) && it.operand(1)->operand(0) == it.parent();
           }},
          {"whose key a struct has too", Op::Requirement,
           [](Inst& it) {
             return std::ranges::any_of(it.operand(0)->users(),
                                        [](Inst* user) { return user->is(Op::Field); });
           }},
          {"in another order than its interface", Op::Table,
           [](Inst& it) {
             return it.firstChild()->operand(0) != ir::requirementsOf(&it).front().key;
           }},
          {"of another's type", Op::Table,
           withAnother([](auto& a, auto& b) { return a.type() == b.type(); })},
          {"with ids out of order", Op::Table, withAnother([](const Inst& a, const Inst& b) {
             const Inst* first = a.decoration(Op::SequentialId);
             const Inst* second = b.decoration(Op::SequentialId);
             return first != nullptr && second != nullptr && comesBefore(a, b) &&
                    first->operand(0)->bits() > second->operand(0)->bits();
           })},
          {"with an id that another lacks", Op::Table,
           withAnother([](const Inst& a, const Inst& b) {
             return a.type() == b.type() && a.decoration(Op::SequentialId) != nullptr &&
                    b.decoration(Op::SequentialId) == nullptr;
           })},
          {"through an id", Op::Lookup, operandHasType(0, Op::IdType)},
          {"through a lookup", Op::Lookup, operandIs(0, Op::Lookup)},
          {"through a select", Op::Lookup, operandIs(0, Op::Select)},
          {"through a generic table", Op::Lookup, operandIs(0, Op::Specialize)},
          {"with a first value", Op::Global, operandCountIs(1)},
          {"on another's binding, unmarked", Op::Global,
           withAnother([](const Inst& a, const Inst& b) {
             return sharesBinding(a, b) && a.decoration(Op::Aliased) == nullptr &&
                    b.decoration(Op::Aliased) == nullptr;
           })},
          {"on another's binding, of another type", Op::Global,
           withAnother([](const Inst& a, const Inst& b) {
             return sharesBinding(a, b) && a.type() != b.type();
           })},
          {"that is no u32", Op::SpecConst,
           [](Inst& it) { return it.type() != ir::u32Type(it.module()); }},
          {"with a workgroup size", Op::EntryPoint, operandCountIs(3)},
          {"after its caller", Op::Func,
           [](Inst& it) {
             return it.parent()->is(Op::Module) && comesBefore(*it.module().find("main"), it) &&
                    it.isUsed();
           }},
      });
  for (const char* word : {"private", "nonprivate", "subgroup", "workgroup", "device"}) {
    forms.push_back({word, Op::Sharing, [=](Inst& it) { return it.operand(0)->name() == word; }});
  }
}

void addOperations(std::vector<Form>& forms) {
  for (const Op callee : {Op::Func, Op::Param, Op::Lookup, Op::Specialize}) {
    forms.push_back({"of " + std::string(ir::info(callee).text), Op::Call, operandIs(0, callee)});
  }
  for (const Op type :
       {Op::VectorType, Op::ArrayType, Op::Struct, Op::TableType, Op::AnyType, Op::IdType}) {
    const std::string name = "of " + std::string(ir::info(type).text);
    forms.push_back({name, Op::Select, hasType(type)});
    if (type != Op::AnyType) forms.push_back({name, Op::Unpack, hasType(type)});
    if (type == Op::IdType) continue;
    forms.push_back({"of a block, " + name, Op::Param, [=](Inst& it) {
                       return it.parent()->is(Op::Block) && it.parent()->previous() != nullptr &&
                              it.type()->is(type);
                     }});
  }
  for (const Op op : {Op::Extract, Op::Insert, Op::Address}) {
    const auto last = [](const Inst& it) { return it.operands().back(); };
    forms.push_back({"by a key", op, [=](Inst& it) { return last(it)->is(Op::Key); }});
    forms.push_back(
        {"by a run-time index", op, [=](Inst& it) { return last(it)->parent()->is(Op::Block); }});
    forms.push_back({"by an index that is no u32", op,
                     [=](Inst& it) { return ir::isSigned(last(it)->type()); }});
    forms.push_back({"by a long path", op, operandCountIs(op == Op::Insert ? 4 : 3)});
  }
  forms.insert(
      forms.end(),
      {
          {"of itself", Op::Call, [](Inst& it) { return it.operand(0) == it.scope(); }},
          {"with one pointer twice", Op::Call,
           [](Inst& it) {
             return anyOperand(it, [&](Inst* argument) {
               return ir::pointeeOf(argument->type()) != nullptr &&
                      std::ranges::count(it.operands(), argument) > 1;
             });
           }},
          {"with an array of another length than before", Op::Call,
           [](Inst& it) {
             const auto arrayOf = [](const Inst* call) {
               return call->is(Op::Call) && call->operands().back()->is(Op::Unsize)
                          ? call->operands().back()->operand(0)->type()
                          : nullptr;
             };
             return arrayOf(&it) != nullptr &&
                    std::ranges::any_of(it.operand(0)->users(), [&](const Inst* other) {
                      return arrayOf(other) != nullptr && arrayOf(other) != arrayOf(&it);
                    });
           }},
          {"of mixed signedness", Op::Add, [](Inst& it) { return typeAt(it, 0) != typeAt(it, 1); }},
          {"of bools", Op::And, hasType(Op::BoolType)},
          {"of bools", Op::Eq, operandHasType(0, Op::BoolType)},
          {"by a count of another width", Op::Shl,
           [](Inst& it) { return ir::bitWidth(typeAt(it, 1)) != ir::bitWidth(it.type()); }},
          {"by the width or more", Op::LShr,
           [](Inst& it) { return ir::literalBits(*it.operand(1)) >= ir::bitWidth(it.type()); }},
          {"by zero", Op::UDiv, [](Inst& it) { return ir::literalBits(*it.operand(1)) == 0; }},
          {"of two floats", Op::Math, operandCountIs(3)},
          {"to another number of lanes", Op::Bitcast,
           [](Inst& it) { return ir::laneCount(typeAt(it, 0)) != ir::laneCount(it.type()); }},
          {"lane by lane", Op::Select, operandHasType(0, Op::VectorType)},
          {"of an unsized array", Op::Extract, operandHasType(0, Op::UnsizedType)},
          {"of a struct", Op::Relayout, hasType(Op::Struct)},
          {"of an array", Op::Relayout, hasType(Op::ArrayType)},
          {"of an array", Op::Length, operandHasType(0, Op::ArrayType)},
          {"of an unsized array", Op::Length, operandHasType(0, Op::UnsizedType)},
          {"through a pointer", Op::Length, operandHasType(0, Op::PtrType)},
          {"of an id", Op::Pack, operandHasType(0, Op::IdType)},
          {"with an opened table", Op::MakeAny, operandIs(1, Op::TableOf)},
          {"with a generic's table", Op::MakeAny, operandIs(1, Op::Param)},
          {"of two instances", Op::SameType,
           [](Inst& it) {
             return it.operand(0)->is(Op::Specialize) && it.operand(1)->is(Op::Specialize);
           }},
          {"to a run-time type", Op::AssumeType, hasType(Op::TypeOf)},
          {"with no first value", Op::Var, operandCountIs(0)},
          {"with a first value", Op::Var, operandCountIs(1)},
          {"that promises", Op::Effect,
           [](Inst& it) { return it.operand(0)->name().starts_with("promise"); }},
      });
}

void addControlFlow(std::vector<Form>& forms) {
  const std::map<Kind, std::string> names = {
      {Kind::If, "an if"}, {Kind::Switch, "a switch"}, {Kind::Loop, "a loop"}};
  for (const auto& [inner, innerName] : names) {
    forms.push_back({"in " + innerName, Op::Return, standsInside(inner)});
    for (const auto& [outer, outerName] : names) {
      forms.push_back({std::string("out of ").append(innerName).append(" and ").append(outerName),
                       Op::Br, exitsThrough(inner, outer)});
    }
  }
  for (const Op op : {Op::If, Op::Switch, Op::Loop}) {
    forms.push_back({"in a continue construct", op, standsInside(Kind::Continue)});
  }
  for (const Op op : {Op::Add, Op::Var, Op::Address, Op::Unsize, Op::ValueOf}) {
    forms.push_back({"used after its loop", op, isUsedAfterItsLoop});
  }
  const auto canRun = [](const Inst& block) {
    return ir::Dominators(*block.parent()).isReachable(&block);
  };
  forms.insert(
      forms.end(),
      {
          {"that cannot run", Op::Block, [=](Inst& it) { return !canRun(it); }},
          {"that can run", Op::Unreachable, [=](Inst& it) { return canRun(*it.parent()); }},
          {"before its dominator", Op::Block,
           [](Inst& it) {
             const ir::Dominators dominators(*it.parent());
             return it.previous() != nullptr && dominators.isReachable(&it) &&
                    comesBefore(it, *dominators.immediate(&it));
           }},
          {"on a constant", Op::If, operandIs(0, Op::Const)},
          {"with one target", Op::If, [](Inst& it) { return it.operand(1) == it.operand(2); }},
          {"as a back edge", Op::If,
           [](Inst& it) {
             return std::ranges::any_of(it.operand(1)->users(), [&](Inst* user) {
               return user->is(Op::Loop) && user->operand(0) == it.operand(1);
             });
           }},
          {"with no case", Op::Switch, operandCountIs(3)},
          {"on 64 bits", Op::Switch, [](Inst& it) { return ir::bitWidth(typeAt(it, 0)) == 64; }},
          {"with a case at its default", Op::Switch,
           [](Inst& it) { return it.operandCount() > 3 && it.operand(4) == it.operand(2); }},
          {"that falls through", Op::Br,
           [](Inst& it) {
             return std::ranges::any_of(it.operand(0)->users(), [&](Inst* user) {
               return user->is(Op::Switch) &&
                      ir::Structure(*it.scope()).ownerOf(it.operand(0)) == nullptr;
             });
           }},
          {"with no back edge", Op::Loop,
           [](Inst& it) { return it.operand(0)->users().size() == 1; }},
          {"passing undef", Op::Br, someOperandIs(Op::Undef)},
      });
}

std::vector<Form> allForms() {
  std::vector<Form> forms;
  for (const ir::OpInfo& row : ir::allOps()) {
    // No instruction mentions these two: they are the module itself, and the type of a generic.
    if (row.op != Op::Module && row.op != Op::GenericKind) forms.push_back({"at all", row.op});
  }
  for (const auto add : {addFlags, addTypes, addDefinitions, addOperations, addControlFlow})
    add(forms);
  return forms;
}

/// With its decorations, and the hoistable values that it uses.
void collect(Inst* inst, std::set<Inst*>& found) {
  if (inst == nullptr || !found.insert(inst).second) return;
  for (Inst* decoration : inst->decorations()) collect(decoration, found);
  collect(inst->storedType(), found);
  for (Inst* operand : inst->operands()) {
    if (operand->has(ir::Hoistable)) collect(operand, found);
  }
}

/// Mostly small ones, as in a campaign.
ir::Module programFor(std::uint64_t seed) {
  if (seed % 29 != 0) return aimedProgram(seed);
  return generate(bytesFromSeed(seed), {.size = 160, .forSlang = seed % 4 == 0});
}

TEST(Forms, EachOpcodeFlagDecorationAndLegalFormIsGenerated) {
  constexpr std::uint64_t kMostPrograms = 20'000;
  std::multimap<Op, Form> missing;
  for (const Form& form : allForms()) missing.emplace(form.op, form);
  const std::size_t count = missing.size();
  std::uint64_t seed = 0;
  for (; seed < kMostPrograms && !missing.empty(); ++seed) {
    const ir::Module module = programFor(seed);
    std::set<Inst*> insts;
    for (Inst* inst : ir::descendants(*module.root())) collect(inst, insts);
    for (Inst* inst : insts) {
      for (auto [form, end] = missing.equal_range(inst->op()); form != end;) {

        form = form->second.holds(*inst) ? missing.erase(form) : std::next(form);
      }
    }
  }
  std::cout << count << " forms took " << seed << " programs\n";
  for (const auto& [op, form] : missing) {
    ADD_FAILURE() << "never generated: " << ir::info(op).text << " " << form.name;
  }
}

} // namespace
} // namespace forms
} // namespace passproof::fuzz
