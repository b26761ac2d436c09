#include "passproof/ir/spirv/in/body.h"

#include "passproof/ir/spirv/in/addresses.h"
#include "passproof/ir/spirv/in/operation.h"
#include "passproof/ir/spirv/in/outside.h"
#include "passproof/ir/spirv/in/precision.h"
#include "passproof/ir/spirv/in/promises.h"
#include "passproof/ir/spirv/newer.h"
#include "passproof/ir/types.h"

namespace passproof::ir::spirv {

BodyImporter::BodyImporter(Definitions& definitions, const FloatRules& rules,
                           std::function<Inst*(Id)> callee)
    : rules_(rules), callee_(std::move(callee)), locals_(definitions), pointers_(locals_),
      cooperative_(locals_, pointers_) {}

Inst* BodyImporter::call(const Instruction& source) {
  Inst* callee = callee_(source[0]);
  std::vector<Inst*> arguments;
  for (const Instruction& param : locals_.index().function(source[0])) {
    if (param.is(spv::Op::OpLabel)) break;
    if (!param.is(spv::Op::OpFunctionParameter)) continue;
    const Id id = source[1 + arguments.size()];
    arguments.push_back(locals_.value(id));
    // The callee is imported once, so it cannot learn more of a pointer than its parameter says.
    if (!arguments.back()->type()->is(Op::PtrType)) continue;
    const AccessFlags heeded =
        Volatile | Relaxed | (isBuffer(spaceOf(arguments.back()->type())) ? kCoherent : 0);
    if ((pointers_.flagsOfPointer(source, id) & heeded &
         ~locals_.definitions().accessFlags(param.result())) != 0) {
      refuse(source,
             "a Volatile, Coherent or RelaxedPrecision pointer for a parameter that is not");
    }
  }
  if (arguments.size() + 1 != source.size()) refuse(source, "too many arguments");
  promiseDistinctArguments(locals_, source);
  Inst* result = locals_.builder().call(callee, arguments);
  // On a function, the decoration speaks of its result.
  const bool relaxed = locals_.index().has(source[0], spv::Decoration::RelaxedPrecision);
  return relaxed ? relax(locals_.builder(), source, result) : result;
}

Inst* BodyImporter::compute(const Instruction& source) {
  const Operation::Context context{
      .index = locals_.index(),
      .rules = rules_,
      .builder = locals_.builder(),
      .value = [this](Id id) { return locals_.value(id); },
      .type = [this](Id id) { return locals_.definitions().type(id); },
      .store = [&](Id id, Inst* stored) { pointers_.storeThrough(source, id, stored); }};
  return translateOperation(context, source);
}

void BodyImporter::translate(const Instruction& source) {
  if (locals_.index().isDebug(source)) return;
  if (source.is(spv::Op::OpFunctionCall)) return locals_.bindMove(source, call(source));
  if (cooperative_.translate(source)) return;
  promiseBuffers(locals_, source);
  // An access by address has the same opcodes as one through a pointer, so it is tried first.

  if (source.is(kConstructReplicate)) {
    Inst* type = locals_.definitions().type(source.type());
    return locals_.bindMove(source,
                            replicate(locals_.builder(), source, type, locals_.value(source[0])));
  }
  const bool isDone = translateAddressed(locals_, source) || translateHandover(locals_, source) ||
                      pointers_.translate(source) || translateImage(locals_, pointers_, source) ||
                      translateSharedAccess(locals_, pointers_, source) ||
                      translateInvocations(locals_, source) || translateRayQuery(locals_, source);
  if (!isDone) locals_.bind(source, compute(source));
}

} // namespace passproof::ir::spirv
