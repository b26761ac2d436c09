#include "passproof/ir/text/names.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "passproof/ir/text/spelling.h"
#include "passproof/ir/walk.h"

namespace passproof::ir::text {
namespace {

std::string withSigil(const Inst& inst, std::string_view name) {
  char sigil = inst.parent() == inst.module().root() ? '@' : '%';
  if (inst.is(Op::Key)) sigil = '.';
  if (inst.is(Op::Block)) sigil = '^';
  const bool plain = std::all_of(name.begin(), name.end(), isNameCharacter);
  return sigil + (plain ? std::string(name) : spellString(name));
}

bool isPrintedByName(const Inst& inst) {
  if (inst.is(Op::Block)) return inst.previous() != nullptr;
  if (inst.is(Op::Field) || inst.is(Op::Requirement) || inst.is(Op::Entry)) return false;
  const Inst* type = inst.storedType();
  const bool isVoidCall = inst.is(Op::Call) && type != nullptr && type->is(Op::VoidType);
  return !inst.has(NoResult) && !(isVoidCall && inst.uses().empty());
}

/// `x` for `x.2`, so that copies of copies do not grow ever longer names.
std::string_view stem(std::string_view name) {
  const std::size_t dot = name.rfind('.');
  if (dot == std::string_view::npos || dot == 0) return name;
  const std::string_view suffix = name.substr(dot + 1);
  return std::all_of(suffix.begin(), suffix.end(), isDigit) ? name.substr(0, dot) : name;
}

} // namespace

Names::Names(const Module& module) : names_(module.idBound()) {
  // Names that are visible from outside get the first pick.
  std::vector<Inst*> insts = module.roots();
  for (Inst* inst : module.root()->children()) insts.push_back(inst);
  assign(insts);
}

const std::string& Names::of(const Inst& inst) {
  if (inst.id() >= names_.size()) names_.resize(inst.id() + 1);
  if (names_[inst.id()].empty() && inst.parent() != nullptr) {
    const Inst* top = &inst;
    while (top->parent()->parent() != nullptr) top = top->parent();
    assign(descendants(*top));
  }
  std::string& name = names_[inst.id()];
  if (name.empty()) name = withSigil(inst, inst.is(Op::Block) ? "entry" : "unnamed");
  return name;
}

void Names::assign(const std::vector<Inst*>& insts) {
  std::unordered_set<std::string_view> taken(insts.size());
  const auto tryName = [&](const Inst& inst, std::string_view name) {
    std::string& slot = names_[inst.id()];
    slot = withSigil(inst, name);
    if (!taken.insert(slot).second) slot.clear();
  };
  const auto wantsName = [&](const Inst& inst) {
    return names_[inst.id()].empty() && isPrintedByName(inst);
  };

  for (const Inst* inst : insts) {
    if (wantsName(*inst) && !inst->name().empty()) tryName(*inst, inst->name());
  }
  std::unordered_map<std::string_view, unsigned> counters;
  for (const Inst* inst : insts) {
    while (wantsName(*inst)) {
      const std::string_view base = stem(inst->name());
      const std::string number = std::to_string(++counters[base]);
      tryName(*inst, base.empty() ? number : std::string(base) + '.' + number);
    }
  }
}

} // namespace passproof::ir::text
