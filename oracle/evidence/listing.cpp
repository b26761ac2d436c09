#include "passproof/oracle/evidence/listing.h"

#include <algorithm>
#include <functional>
#include <unordered_map>
#include <unordered_set>

#include "passproof/ir/analysis/structure.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/control.h"
#include "passproof/ir/module.h"
#include "passproof/ir/types.h"
#include "passproof/ir/watch.h"
#include "passproof/oracle/interpreter/observation.h"
#include "passproof/oracle/statics/interface.h"
#include "passproof/oracle/statics/partings.h"
#include "passproof/oracle/statics/reads.h"
#include "passproof/oracle/statics/statics.h"

namespace passproof::oracle {
namespace {

using ir::Inst;
using ir::Op;

std::uint64_t hashed(std::uint64_t seed, std::uint64_t part) {
  return Choice::scramble(seed * 31 + part + 1);
}

/// Hashes what lies outside functions by its contents, since ids and most names mean nothing.
class Texts {
public:
  std::uint64_t ofLine(const Inst& inst) {
    std::uint64_t hash =
        hashed(hashed(static_cast<std::uint64_t>(inst.op()), inst.flags()), inst.bits());
    if (inst.storedType() != nullptr) hash = hashed(hash, ofValue(*inst.storedType()));
    for (const Inst* operand : inst.operands())
      hash = hashed(hash, isListed(*operand) ? 0 : ofValue(*operand));
    for (const Inst* mark : inst.decorations()) {
      const bool isHint = mark->is(Op::Unroll) || mark->is(Op::NoInline) || mark->is(Op::Written) ||
                          mark->is(Op::Contract);
      if (!isHint) hash = hashed(hash, ofLine(*mark));
    }
    return hash;
  }

private:
  std::uint64_t ofValue(const Inst& value) {
    // A value that leads back to itself meets the 0.
    if (const auto [known, isNew] = hashes_.try_emplace(&value); !isNew) return known->second;
    std::uint64_t hash = value.is(Op::Key) ? placeOfKey(value) : ofLine(value);
    if (value.is(Op::String)) hash = hashed(hash, std::hash<std::string>()(value.name()));
    for (const Inst* operand : value.operands()) {
      if (isListed(*operand)) hash = hashed(hash, std::hash<std::string>()(operand->name()));
    }
    for (const Inst* child : value.children()) hash = hashed(hash, ofValue(*child));
    return hashes_[&value] = hash;
  }

  static std::uint64_t placeOfKey(const Inst& key) {
    for (const Inst* user : key.users()) {
      if (!user->is(Op::Field) && !user->is(Op::Requirement)) continue;
      std::uint64_t place = 0;
      for (const Inst* earlier = user; earlier != nullptr; earlier = earlier->previous()) ++place;
      return place;
    }
    return 0;
  }

  std::unordered_map<const Inst*, std::uint64_t> hashes_;
};

/// Whether it matters even if nothing uses its result.
bool actsByItself(const Inst& inst) {
  if (!inst.is(Op::Store))
    return inst.has(ir::IsEffect) || inst.has(ir::Terminator) || inst.is(Op::Call) ||
           inst.has(ir::Volatile);
  const Inst* base = inst.operand(0);
  while (base->is(Op::Address)) base = base->operand(0);
  const ir::Space space = ir::spaceOf(base->type());
  const bool isOwn =
      base->is(Op::Var) ||
      (base->is(Op::Global) && (space == ir::Space::Private || space == ir::Space::Workgroup));
  return !isOwn || mayBeRead(*base);
}

/// The blocks that a branch may go to, as far as constants tell.
std::vector<Inst*> targetsOf(const Inst& block) {
  const Inst& end = *block.lastChild();
  const auto known =
      end.is(Op::If) || end.is(Op::Switch) ? ir::literalBits(*end.operand(0)) : std::nullopt;
  if (!known) return ir::successors(block);
  if (end.is(Op::If)) return {end.operand(*known != 0 ? 1 : 2)};
  for (const ir::Case& arm : ir::casesOf(end)) {
    if (ir::knownBits(*arm.value) == *known) return {arm.target};
  }
  return {end.operand(2)};
}

class Lister {
public:
  std::vector<Line> list(const Inst& entry) {
    need(entry);
    while (!pending_.empty()) {
      const Inst& next = *pending_.back();
      pending_.pop_back();
      visit(next);
    }
    for (const Inst* global : entry.module().root()->children()) {
      if (global->is(Op::Global) && isListed(*global) && needed_.contains(global)) add(*global, 0);
    }
    addFunction(entry, 0);
    for (const Inst* func : entry.module().funcs()) {
      if (needed_.contains(func)) addFunction(*func, 0);
    }
    return std::move(lines_);
  }

private:
  void need(const Inst& inst) {
    if (needed_.insert(&inst).second) pending_.push_back(&inst);
  }

  void visit(const Inst& inst) {
    ir::Watch::count();
    for (const Inst* operand : inst.operands()) {
      if (!operand->is(Op::Block)) need(*operand);
    }
    if (inst.is(Op::Func)) {
      if (inst.firstChild() != nullptr) need(*inst.firstChild());
    } else if (inst.is(Op::Block)) {
      for (const Inst* target : targetsOf(inst)) need(*target);
      for (const Inst* member : inst.children()) {
        if (member->is(Op::Param) || actsByItself(*member)) need(*member);
      }
    } else {
      for (const Inst* child : inst.children()) need(*child);
    }
    // Dispatch by id reaches tables that nothing names.
    if (!inst.is(Op::Lookup)) return;
    for (const Inst* table : inst.module().root()->children()) {
      if (table->decoration(Op::SequentialId) != nullptr) need(*table);
    }
  }

  void add(const Inst& inst, std::uint32_t depth, const Inst* partedBy = nullptr) {
    lines_.push_back({&inst, texts_.ofLine(inst), depth, partedBy});
  }

  /// A callee comes where it is first called, which is where inlining would put it.
  void addFunction(const Inst& func, std::uint32_t outerDepth, const Inst* outerParting = nullptr) {
    if (!listed_.insert(&func).second) return;
    add(func, outerDepth);
    if (func.firstChild() == nullptr) return;
    const ir::Structure structure(func);
    const Partings partings = partingsOf(func);
    for (const Inst* block : structure.order()) {
      if (!needed_.contains(block)) continue;
      std::uint32_t depth = outerDepth;
      for (const ir::Construct* around = structure.constructOf(block); around != nullptr;
           around = around->parent) {
        if (around->kind != ir::Construct::Kind::Function &&
            around->kind != ir::Construct::Kind::Continue)
          ++depth;
      }
      const auto parting = partings.find(block);
      const Inst* partedBy = parting != partings.end() ? parting->second.back() : outerParting;
      add(*block, depth);
      for (const Inst* inst : block->children()) {
        if (!needed_.contains(inst)) continue;
        add(*inst, depth, partedBy);
        if (inst->is(Op::Call) && inst->operand(0)->is(Op::Func) && nesting_ < kDeepestCallListed) {
          ++nesting_;
          addFunction(*inst->operand(0), depth, partedBy);
          --nesting_;
        }
      }
    }
  }

  static constexpr unsigned kDeepestCallListed = 64;

  Texts texts_;
  std::unordered_set<const Inst*> needed_;
  std::vector<const Inst*> pending_;
  std::unordered_set<const Inst*> listed_;
  std::vector<Line> lines_;
  unsigned nesting_ = 0;
};

} // namespace

ir::outside::Operation operationOf(const Inst& inst) {
  const bool isNamed =
      ir::info(inst.op()).typing == ir::Typing::External && inst.operandCount() != 0;
  return isNamed ? ir::outside::parse(inst.operand(0)->name()).operation : ir::outside::Unknown();
}

bool isListed(const Inst& operand) {
  return isRuntimeValue(operand) || operand.is(Op::Block) || operand.is(Op::Func) ||
         (operand.is(Op::Global) && keyOf(operand).empty());
}

std::vector<Line> listingOf(const Inst& entry) {
  return Lister().list(entry);
}

} // namespace passproof::oracle
