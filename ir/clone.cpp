#include "passproof/ir/clone.h"

namespace passproof::ir {
namespace {

/// Does what a `Cloner` would, for a whole module. No mapping changes on the way, so each hoistable
/// value is rebuilt only once, and little is allocated but the copy.
class ModuleCopier {
public:
  ModuleCopier(const Module& original, Module& target)
      : target_(&target), copies_(original.idBound()) {
    shapes_.reserve(original.idBound());
    for (const Inst* child : original.root()->children()) copyShape(*child, target.root());
    for (const Inst* shape : shapes_) {
      Inst* const copy = copies_[shape->id()];
      copy->setOperands(pushOperands(*shape));
      operands_.clear();
      copy->setType(copyOf(shape->storedType()));
    }
  }

private:
  void copyShape(const Inst& original, Inst* parent) {
    Inst* const copy = copies_[original.id()] = target_->create(atEnd(parent), original.op());
    copy->setFlags(original.flags());
    copy->setName(original.name());
    copy->setPosition(original.position());
    shapes_.push_back(&original);
    for (const Inst* decoration : original.decorations()) copyShape(*decoration, copy);
    for (const Inst* child : original.children()) copyShape(*child, copy);
  }

  InstSpan pushOperands(const Inst& original) {
    for (const Use& use : original.operandUses()) {
      Inst* const copy = copyOf(use.value());
      operands_.push_back(copy);
    }
    return std::span<Inst* const>(operands_).last(original.operandCount());
  }

  Inst* copyOf(const Inst* original) {
    if (original == nullptr) return nullptr;
    Inst*& copy = copies_.at(original->id());
    if (copy != nullptr) return copy;
    if (original->is(Op::String)) return copy = target_->string(original->name());
    Inst* const type = copyOf(original->storedType());
    copy = target_->intern(original->op(), pushOperands(*original), type, original->bits());
    operands_.resize(operands_.size() - original->operandCount());
    return copy;
  }

  Module* target_;
  /// By the id of the original.
  std::vector<Inst*> copies_;
  std::vector<const Inst*> shapes_;
  /// A stack, with the operands of each value that is being rebuilt.
  std::vector<Inst*> operands_;
};

} // namespace

void Cloner::map(const Inst* original, Inst* replacement) {
  mapping_[original->id()] = replacement;
}

Inst* Cloner::mapped(Inst* original) {
  if (original == nullptr) return nullptr;
  if (const auto known = mapping_.find(original->id()); known != mapping_.end()) {
    return known->second.get();
  }
  if (!original->has(Hoistable)) return original;
  if (original->is(Op::String)) return target_->string(original->name());

  // Not remembered: a later `map` may change what its operands stand for.
  Inst* type = mapped(original->storedType());
  bool changed = type != original->storedType() || &original->module() != target_;
  std::vector<Inst*> operands = original->operands();
  for (Inst*& operand : operands) {
    Inst* replacement = mapped(operand);
    changed = changed || replacement != operand;
    operand = replacement;
  }
  return changed ? target_->intern(original->op(), operands, type, original->bits()) : original;
}

Inst* Cloner::copyShape(const Inst& original, Place place, std::vector<Copy>& copies) {
  Inst* copy = target_->create(place, original.op());
  copy->setFlags(original.flags());
  copy->setName(original.name());
  copy->setPosition(original.position());
  map(&original, copy);
  copies.push_back({&original, copy});
  for (const Inst* decoration : original.decorations()) copyShape(*decoration, atEnd(copy), copies);
  for (const Inst* child : original.children()) {
    if (!mapping_.contains(child->id())) copyShape(*child, atEnd(copy), copies);
  }
  return copy;
}

void Cloner::fillOperands(const std::vector<Copy>& copies) {
  for (const auto& [original, copy] : copies) {
    std::vector<Inst*> operands = original->operands();
    for (Inst*& operand : operands) operand = mapped(operand);
    copy->setOperands(operands);
    copy->setType(mapped(original->storedType()));
  }
}

Inst* Cloner::clone(const Inst& original, Place place) {
  return cloneAll({original.module().byId(original.id())}, place).front();
}

std::vector<Inst*> Cloner::cloneAll(InstSpan originals, Place place) {
  // All copies exist before any gets its operands, so uses may come ahead of definitions.
  std::vector<Copy> copies;
  std::vector<Inst*> result;
  for (const Inst* original : originals) {
    result.push_back(original->has(Hoistable) ? nullptr : copyShape(*original, place, copies));
  }
  fillOperands(copies);
  for (std::size_t index = 0; index < result.size(); ++index) {
    if (result[index] == nullptr) result[index] = mapped(originals[index]);
  }
  return result;
}

Module cloneModule(const Module& module) {
  Module copy;
  const ModuleCopier copier(module, copy);
  return copy;
}

} // namespace passproof::ir
