// Which types are the same shows in no value, unless a program asks.

#include <algorithm>

#include "passproof/fuzz/generator/edits/edits.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::edits {
namespace {

using ir::Inst;
using ir::Op;

/// Whether passes could take it for another, or make two of it.
bool isNominal(Inst* type) {
  return type != nullptr && !ir::isCom(type) &&
         (ir::isStruct(type) || type->is(Op::TypeOf) || type->is(Op::Lookup) ||
          (type->is(Op::Param) && type->parent()->is(Op::Generic)));
}

/// Keeps the last type that it was shown, and records whether the next one is the same.
class Probe {
public:
  Probe(ir::Module& module, Inst* entry) {
    const ir::Place top = ir::atEnd(module.root());
    Inst* marker = ir::makeInterface(top, "Marker");
    marked_ = ir::makeGeneric(top, "Marked");
    Inst* subject = ir::addParam(marked_, ir::typeKind(module));
    marked_->setOperand(0, ir::makeTable(ir::atEnd(marked_), "marked", marker, subject));
    last_ = ir::makeGlobal(module, "last", ir::ptrType(ir::anyType(marker), ir::Space::Private));
    ir::Builder builder(ir::atStart(entry->firstChild()));
    record_ = newInput(builder)->operand(0);
    builder.store(last_, boxOf(builder, ir::u32Type(module)));
  }

  void show(ir::Builder builder, Inst* type) const {
    ir::Module& module = builder.module();
    Inst* earlier = builder.load(last_);
    Inst* box = boxOf(builder, type);
    builder.store(last_, box);
    Inst* isSame =
        builder.emit(Op::SameType, ir::boolType(module), {ir::typeOf(earlier), ir::typeOf(box)});
    Inst* shifted = builder.compute(Op::Mul, {builder.load(record_), ir::u32Const(module, 3)});
    Inst* bit = builder.select(isSame, ir::u32Const(module, 1), ir::u32Const(module, 0));
    builder.store(record_, builder.compute(Op::Add, {shifted, bit}));
  }

private:
  Inst* boxOf(ir::Builder& builder, Inst* type) const {
    return builder.makeAny(ir::zeroConst(type), ir::specialize(marked_, {type}));
  }

  Inst* marked_;
  Inst* last_;
  Inst* record_;
};

/// A struct that is private to the generic around a function, or else the type of a value.
Inst* typeShownAt(const Inst& inst, bool prefersMembers) {
  const Inst* outer = inst.scope()->parent();
  if (prefersMembers && outer->is(Op::Generic)) {
    for (Inst* member : outer->body()) {
      if (member->is(Op::Struct)) return member;
    }
  }
  return isNominal(inst.type()) ? inst.type() : nullptr;
}

} // namespace

bool probeTypes(Site& site) {
  const bool prefersMembers = site.source.percent(60);
  const std::vector<Inst*> places = site.pickMany(site.source.between(1, 3), [&](const Inst& inst) {
    return inst.parent()->is(Op::Block) && !inst.has(ir::Terminator) &&
           typeShownAt(inst, prefersMembers) != nullptr;
  });
  // No pass decides a type test while a type may depend on a specialisation constant.
  const bool isOpen =
      std::ranges::any_of(site.insts, [](Inst* it) { return it->is(Op::SpecConst); });
  if (places.empty() || isOpen || site.module.roots().empty()) return false;
  const Probe probe(site.module, site.module.roots().back());
  for (Inst* inst : places) {
    const ir::Place place = inst->is(Op::Param) ? ir::atStart(inst->parent()) : ir::after(inst);
    probe.show(ir::Builder(place), typeShownAt(*inst, prefersMembers));
  }
  return true;
}

} // namespace passproof::fuzz::edits
