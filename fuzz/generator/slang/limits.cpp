#include "passproof/fuzz/generator/slang/definitions.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/slang/out/forms.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {

void chooseSlangFeatures(Program& program, ByteSource source) {
  // Slang goes wrong over types far more than over control flow and arithmetic.
  Features& common = program.features;
  common.existentials = source.percent(60) && program.settings.dynamicDispatch;
  common.generics = source.percent(common.existentials ? 50 : 90);
  common.associatedTypes = source.percent(25);
  common.genericTypes = source.percent(20);
  common.loops = source.percent(45);
  common.switches = source.percent(20);
  common.earlyExits = source.percent(45);
  common.multiLevelExits = source.percent(35);
  common.narrowIntegers = source.percent(15);
  common.floats = source.percent(5) && program.settings.floats;
  common.vectors = source.percent(25);
  common.pointers = source.percent(40);
  common.unsizedArrays = source.percent(10);
  common.specConstants = source.percent(4);
  common.algebra = source.percent(8);
  common.manyNests = common.tableValues = common.functionValues = false;

  SlangFeatures& own = program.slang.features;
  own.enums = source.percent(30);
  own.tags = source.percent(25);
  own.emptyStructs = source.percent(12);
  own.staticMembers = source.percent(4);
  own.typeTests = source.percent(50);
  own.optionals = source.percent(25);
  own.existentialParts = source.percent(30) && common.existentials;
  own.families = source.percent(35);
  own.blankets = source.percent(12);
  own.extensions = source.percent(25);
  own.constants = source.percent(35);
  own.existentialConstants = source.percent(25);
  own.staticMethods = source.percent(25);
  own.properties = source.percent(15);
  own.shortCircuits = source.percent(12);
  own.lateConstants = source.percent(25);
  own.forceInline = source.percent(25);
  own.intrinsics = source.percent(25);
  own.fallThrough = source.percent(40);
}

bool admitsOperation(const Program& program, Op op) {
  if (!program.settings.forSlang) return true;
  // Slang lacks these, or has them for some widths only.
  const bool isMissing = op == Op::UMulHigh || op == Op::SMulHigh || op == Op::SMod ||
                         op == Op::SSign || op == Op::RoundEven || op == Op::Fma ||
                         (op >= Op::PopCount && op <= Op::BitSExtract);
  const bool isIntrinsic = op >= Op::SAbs && op <= Op::SClamp;
  return !isMissing && (!isIntrinsic || program.slang.features.intrinsics);
}

bool admitsPart(const Program& program, Inst* type) {
  if (!program.settings.forSlang || program.slang.features.existentialParts) return true;
  if (Inst* content = ir::slang::out::optionalContent(type)) return admitsPart(program, content);
  return !ir::resolve(type)->is(Op::AnyType);
}

bool admitsUse(const Program& program, Inst* value) {
  namespace out = ir::slang::out;
  if (!program.settings.forSlang || !out::mentionsOpened(value)) return true;
  if (value->type()->is(Op::FuncType)) return out::isCallable(value);
  return program.slang.features.existentialConstants &&
         out::conformerOf(*value->operand(0))->is(Op::TypeOf);
}

} // namespace passproof::fuzz::generator
