#include "passproof/oracle/evidence/liveness.h"

#include <algorithm>
#include <optional>

#include "passproof/ir/constants.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"
#include "passproof/ir/watch.h"

namespace passproof::oracle {
namespace {

using ir::Inst;
using ir::Op;

constexpr std::uint64_t kAnyMember = UINT64_MAX;
constexpr std::size_t kMostNeeds = 200'000;
constexpr unsigned kDeepestPointer = 64;

using Positions = std::vector<std::uint64_t>;

/// `start`, and then the path in the operands from `first` on, into a value of `type`.
Positions pathIn(const Inst& inst, std::size_t first, Inst* type, Positions start = {}) {
  for (Inst* step : inst.operands(first)) {
    std::uint64_t position = ir::literalBits(*step).value_or(kAnyMember);
    if (step->is(Op::Key) && type != nullptr) {
      const std::vector<ir::Member> fields = ir::fieldsOf(type);
      position = std::ranges::find(fields, step, &ir::Member::key) - fields.begin();
    }
    start.push_back(type != nullptr ? position : kAnyMember);
    if (type != nullptr) type = ir::typeAtPath(type, {step});
  }
  return start;
}

/// The part that is `wanted` of a value that lies at `place`; unset if they do not overlap.
std::optional<Positions> within(const Positions& place, const Positions& wanted) {
  const std::size_t shared = std::min(place.size(), wanted.size());
  for (std::size_t index = 0; index < shared; ++index) {
    if (place[index] != wanted[index] && std::max(place[index], wanted[index]) != kAnyMember)
      return std::nullopt;
  }
  return Positions(wanted.begin() + static_cast<std::ptrdiff_t>(shared), wanted.end());
}

Positions joined(Positions first, const Positions& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

bool isOwn(const Inst& pointer) {
  const ir::Space space = ir::spaceOf(pointer.type());
  return space == ir::Space::Function || space == ir::Space::Private;
}

bool hasKnownPath(const Inst& inst, std::size_t first) {
  return std::ranges::all_of(inst.operands(first), [](const Inst* step) {
    return step->is(Op::Key) || step->is(Op::Const);
  });
}

/// An index that is a constant has been seen to be in range, if the instruction has run at all.
bool isSurelyInRange(const Inst& pointer) {
  return !pointer.is(Op::Address) ||
         (hasKnownPath(pointer, 1) && isSurelyInRange(*pointer.operand(0)));
}

bool mayTrap(const Inst& inst) {
  if (inst.is(Op::Extract) || inst.is(Op::Insert))
    return !hasKnownPath(inst, inst.is(Op::Insert) ? 2 : 1);
  return !inst.is(Op::Call) &&
         (inst.has(ir::MayTrap) || inst.has(ir::NoSignedWrap) || inst.has(ir::NoUnsignedWrap));
}

} // namespace

Liveness::Liveness(const Inst& entry, bool heedsTraps) : heedsTraps_(heedsTraps) {
  std::vector<const Inst*> insts;
  takeFunction(entry, insts);
  gaveUp_ = gaveUp_ || !entry.is(Op::Func) || entry.decoration(Op::EntryPoint) == nullptr;
  for (const Inst* inst : gaveUp_ ? std::vector<const Inst*>() : insts) {
    if (inst->is(Op::Store) && isOwn(*inst->operand(0)) && !inst->has(ir::Volatile)) {
      for (auto& [variable, path] : targetsOf(*inst->operand(0))) {
        stores_.emplace(variable, Part(inst, std::move(path)));
      }
      need(inst->operand(0));
    } else if (inst->is(Op::If)) {
      takeBranch(*inst);
    } else if (inst->is(Op::Switch)) {
      need(inst->operand(0));
    } else if (inst->is(Op::Store) || inst->is(Op::Atomic) || inst->is(Op::Effect) ||
               inst->has(ir::Volatile)) {
      needOperands(*inst);
      isClosed_ = isClosed_ && inst->is(Op::Store);
    } else if (heedsTraps && mayTrap(*inst)) {
      needOperands(*inst, inst->is(Op::Insert) ? 2 : inst->is(Op::Extract) ? 1 : 0);
    }
  }
  while (!pending_.empty() && !gaveUp_) {
    ir::Watch::count();
    const Part part = std::move(pending_.back());
    pending_.pop_back();
    follow(*part.first, part.second);
  }
}

void Liveness::takeFunction(const Inst& func, std::vector<const Inst*>& acts) {
  std::vector<const Inst*> pending{&func};
  const auto pass = [this](const Inst& from, std::size_t first) {
    for (const Inst* param : from.operand(0)->params())
      sources_.emplace(param, std::pair(from.operand(first++), &from));
  };
  while (!pending.empty()) {
    const Inst* next = pending.back();
    pending.pop_back();
    gaveUp_ = gaveUp_ || !next->is(Op::Func);
    if (gaveUp_ || !functions_.insert(next).second) continue;
    for (const Inst* inst : ir::descendants(*next)) {
      acts.push_back(inst);
      if (inst->is(Op::Br) || inst->is(Op::Loop)) pass(*inst, inst->is(Op::Br) ? 1 : 3);
      if (inst->is(Op::Return) && inst->operandCount() != 0)
        sources_.emplace(next, std::pair(inst->operand(0), inst));
      if (!inst->is(Op::Call)) continue;
      pending.push_back(inst->operand(0));
      if (inst->operand(0)->is(Op::Func)) pass(*inst, 1);
    }
  }
}

std::vector<Liveness::Part> Liveness::targetsOf(const Inst& pointer, unsigned depth) {
  if (pointer.is(Op::Var) || pointer.is(Op::Global)) return {{&pointer, {}}};
  std::vector<Part> targets;
  ir::Watch::count();
  if (gaveUp_ || depth == kDeepestPointer || (!pointer.is(Op::Address) && !pointer.is(Op::Param))) {
    gaveUp_ = true;
  } else if (pointer.is(Op::Address)) {
    targets = targetsOf(*pointer.operand(0), depth + 1);
    for (auto& [variable, path] : targets)
      path = pathIn(pointer, 1, ir::pointeeOf(pointer.operand(0)->type()), path);
  } else {
    for (auto [source, end] = sources_.equal_range(&pointer); source != end; ++source) {
      std::ranges::move(targetsOf(*source->second.first, depth + 1), std::back_inserter(targets));
    }
    gaveUp_ = gaveUp_ || targets.size() > kMostNeeds / 100;
  }
  return targets;
}

void Liveness::need(const Inst* value, Path path) {
  if (value->is(Op::Const) || value->is(Op::Key) || value->is(Op::String) ||
      !needed_.emplace(value, path).second)
    return;
  live_.insert(value);
  pending_.emplace_back(value, std::move(path));
  gaveUp_ = gaveUp_ || needed_.size() > kMostNeeds;
}

void Liveness::takeBranch(const Inst& branch) {
  constexpr std::size_t kMostGuardedBlocks = 64;
  std::vector<const Inst*> blocks;
  const auto enter = [&](const Inst* block) {
    if (block != branch.operand(3) && std::ranges::count(blocks, block) == 0)
      blocks.push_back(block);
  };
  const auto onlyComputes = [this](const Inst* inst) {
    if (inst->is(Op::Store) || inst->is(Op::Load))
      return !inst->has(ir::Volatile) && isOwn(*inst->operand(0)) &&
             isSurelyInRange(*inst->operand(0));
    return inst->is(Op::Br) || inst->is(Op::If) || inst->is(Op::Var) || inst->is(Op::Address) ||
           (inst->has(ir::Pure) && (!heedsTraps_ || !mayTrap(*inst)));
  };
  enter(branch.operand(1));
  enter(branch.operand(2));
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    const Inst& block = *blocks[index];
    if (&block == branch.parent() || index == kMostGuardedBlocks ||
        !std::ranges::all_of(block.body().toVector(), onlyComputes)) {
      return need(branch.operand(0));
    }
    const Inst& last = *block.lastChild();
    enter(last.operand(last.is(Op::If) ? 1 : 0));
    if (last.is(Op::If)) enter(last.operand(2));
  }
  for (const Inst* block : blocks) guards_.emplace(block, branch.operand(0));
}

void Liveness::needGuards(const Inst& inst) {
  for (auto [guard, end] = guards_.equal_range(inst.parent()); guard != end; ++guard)
    need(guard->second);
}

void Liveness::needOperands(const Inst& inst, std::size_t first) {
  for (const Inst* operand : inst.operands(first)) need(operand);
}

void Liveness::followLoad(const Inst& load, const Path& path) {
  need(load.operand(0));
  if (!isOwn(*load.operand(0))) {
    isClosed_ = false;
    return;
  }
  for (const auto& [variable, place] : targetsOf(*load.operand(0))) {
    const Path wanted = joined(place, path);
    if (variable->operandCount() != 0) need(variable->operand(0), wanted);
    for (auto [store, end] = stores_.equal_range(variable); store != end; ++store) {
      const auto part = within(store->second.second, wanted);
      if (!part) continue;
      need(store->second.first->operand(1), *part);
      needGuards(*store->second.first);
    }
  }
}

void Liveness::followMember(const Inst& value, const Path& path) {
  if (value.is(Op::Extract)) {
    need(value.operand(0), joined(pathIn(value, 1, value.operand(0)->type()), path));
    needOperands(value, 1);
  } else if (value.is(Op::Insert)) {
    const Path place = pathIn(value, 2, value.type());
    if (const auto part = within(place, path)) need(value.operand(1), *part);
    const bool isReplaced = std::ranges::count(place, kAnyMember) == 0 &&
                            std::ranges::mismatch(place, path).in1 == place.end();
    if (!isReplaced) need(value.operand(0), path);
    needOperands(value, 2);
  } else {
    for (std::uint64_t index = 0; index < value.operandCount(); ++index) {
      if (const auto part = within({index}, path)) need(value.operand(index), *part);
    }
  }
}

void Liveness::follow(const Inst& value, const Path& path) {
  if (!value.is(Op::Var) && !value.is(Op::Address)) needGuards(value);
  if (value.is(Op::Param) || value.is(Op::Call)) {
    for (auto [source, end] = sources_.equal_range(value.is(Op::Call) ? value.operand(0) : &value);
         source != end; ++source) {
      need(source->second.first, path);
      needGuards(*source->second.second);
    }
  } else if (value.is(Op::Extract) || value.is(Op::Insert) || value.is(Op::Construct)) {
    followMember(value, path);
  } else if (value.is(Op::Select)) {
    if (heedsTraps_ || !value.operand(1)->is(Op::Undef)) need(value.operand(0));
    need(value.operand(1), path);
    need(value.operand(2), path);
  } else if (value.is(Op::Load)) {
    followLoad(value, path);
  } else if (!value.is(Op::Var) && !value.is(Op::Global)) {
    needOperands(value);
    const bool isInput = value.is(Op::SpecConst) || value.is(Op::Length) ||
                         ir::info(value.op()).typing == ir::Typing::External;
    isClosed_ = isClosed_ && !isInput;
  }
}

} // namespace passproof::oracle
