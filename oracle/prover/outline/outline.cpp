#include "passproof/oracle/prover/outline/outline.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "passproof/ir/clone.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/text.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"
#include "passproof/oracle/prover/outline/arrays.h"
#include "passproof/oracle/prover/outline/locals.h"
#include "passproof/oracle/prover/outline/naming.h"
#include "passproof/oracle/prover/outline/shared_memory.h"
#include "passproof/oracle/statics/interface.h"

namespace passproof::oracle::prover {
namespace {

using ir::Inst;
using ir::Op;

/// It is then a plain function, about whose built-in inputs nothing is assumed.
Outline copyWithOneEntry(const Inst& original) {
  Outline outline{ir::cloneModule(original.module())};
  ir::Module& module = outline.module;
  const std::vector<Inst*> originals = original.module().roots();
  Inst* entry = module.roots().at(std::ranges::find(originals, &original) - originals.begin());
  outline.entry = entry;
  for (Inst* other : module.roots()) {
    if (other != entry && !other->isUsed()) module.erase(other);
  }
  if (Inst* mark = entry->decoration(Op::EntryPoint)) {
    ir::Builder builder(ir::atStart(entry->firstChild()));
    emitNamed(builder, Op::Effect, nullptr, "workgroup size", mark->operands());
    module.erase(mark);
  }
  for (Inst* global : module.root()->children().toVector()) {
    if (!global->is(Op::Global) || global->isUsed()) continue;
    const ir::Space space = ir::spaceOf(global->type());
    if (space == ir::Space::Input || space == ir::Space::Output) module.erase(global);
  }
  return outline;
}

/// One whose default is undefined is still one value, which goes by its name.
void outlineSpecConstants(ir::Module& module) {
  std::map<std::string, unsigned> counts;
  for (Inst* spec : module.root()->children().toVector()) {
    if (!spec->is(Op::SpecConst)) continue;
    std::string name = "constant " + keyOf(*spec);
    std::vector<Inst*> operands = spec->operands();
    if (operands[0]->is(Op::Undef)) {
      name += fmt::format(" {:?} {}", spec->name(), counts[spec->name()]++);
      operands.clear();
    } else if (keyOf(*spec).empty()) {
      continue;
    }
    ir::Builder builder(ir::before(spec));
    module.replace(spec, emitNamed(builder, Op::Opaque, spec->type(), name, operands));
  }
}

/// The calls that it makes itself.
std::ptrdiff_t callsIn(const Inst& func) {
  return std::ranges::count(ir::descendants(func), Op::Call, &Inst::op);
}

std::uint64_t countLoops(const Inst& func, std::map<const Inst*, std::uint64_t>& known) {
  if (const auto [place, isNew] = known.try_emplace(&func); !isNew) return place->second;
  std::uint64_t count = 0;
  for (const Inst* inst : ir::descendants(func)) {
    if (inst->is(Op::Loop)) ++count;
    if (inst->is(Op::Call)) count += countLoops(*inst->operand(0), known);
  }
  return known[&func] = count;
}

} // namespace

bool canOutline(const ir::Module& module) {
  return std::ranges::none_of(module.root()->children(), [](const Inst* child) {
    return child->is(Op::Generic) || child->is(Op::Interface);
  });
}

std::array<Outline, 2> outlinesOf(const Inst& before, const Inst& after, bool hidesFixedArrays) {
  std::array outlines = {copyWithOneEntry(before), copyWithOneEntry(after)};
  std::set<std::string> read = workgroupVariablesRead(outlines[0].module);
  read.merge(workgroupVariablesRead(outlines[1].module));
  for (Outline& outline : outlines) outlineSharedMemory(outline.module, read);
  HiddenArrays hidden;
  if (hidesFixedArrays) {
    hidden.shapes = arraysWithComputedIndex(outlines[0].module);
    hidden.shapes.merge(arraysWithComputedIndex(outlines[1].module));
  }
  for (Outline& outline : outlines) sinkVariables(outline.module);
  if (callsIn(*outlines[1].entry) < callsIn(*outlines[0].entry))
    keepBetweenCalls(*outlines[0].entry, [&](Inst* type) { return hidden.has(type); });
  for (Outline& outline : outlines) {
    outlineArrays(outline.module, hidden);
    outlineSpecConstants(outline.module);
    outline.hidesFixedArrays = !hidden.shapes.empty();
  }
  return outlines;
}

std::uint64_t loopsUnder(const Inst& entry) {
  std::map<const Inst*, std::uint64_t> known;
  return countLoops(entry, known);
}

} // namespace passproof::oracle::prover
