#include "passproof/fuzz/generator/generate.h"

#include <algorithm>

#include "passproof/fuzz/generator/aimed/aimed.h"
#include "passproof/fuzz/generator/program.h"
#include "passproof/fuzz/generator/slang/definitions.h"
#include "passproof/fuzz/generator/tally.h"
#include "passproof/ir/builder.h"
#include "passproof/ir/constants.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz {
namespace generator {
namespace {

/// What one statement comes to on average, with the values that it needs and what absorbs it.
constexpr std::uint32_t kInstructionsPerStatement = 12;
constexpr std::size_t kDefinitionBytes = 256;

Features chooseFeatures(ByteSource source, const GeneratorSettings& settings) {
  Features features{};
  features.generics = source.percent(75);
  features.associatedTypes = source.percent(35);
  features.genericTypes = source.percent(40);
  features.existentials = source.percent(45) && settings.dynamicDispatch;
  features.tableValues = source.percent(12) && settings.dynamicDispatch;
  features.com = source.percent(2) && settings.dynamicDispatch && !settings.forVulkan;
  features.loops = source.percent(80);
  features.switches = source.percent(50);
  features.earlyExits = source.percent(75);
  features.multiLevelExits = source.percent(70);
  features.narrowIntegers = source.percent(30);
  features.wideIntegers = source.percent(35);
  features.signedIntegers = source.percent(60);
  features.floats = source.percent(settings.forVulkan ? 15 : 30) && settings.floats;
  features.vectors = source.percent(50);
  features.pointers = source.percent(65);
  features.globals = source.percent(50);
  features.functionValues = source.percent(25);
  features.unsizedArrays = source.percent(25);
  features.exports = source.percent(20) && !settings.forVulkan;
  features.specConstants = source.percent(10);
  features.algebra = source.percent(40);
  // Two nests would be all of a small program, and more.
  features.manyNests = source.percent(30) && settings.size >= 200;
  if (features.manyNests) features.loops = features.earlyExits = features.multiLevelExits = true;
  // Run-time dispatch needs several rare things at once, so some programs are about little else.
  features.muchDispatch =
      source.percent(20) && settings.dynamicDispatch && !settings.forVulkan && settings.size >= 200;
  if (features.muchDispatch) {
    features.existentials = true;
    features.associatedTypes = source.percent(50);
    features.manyNests = features.algebra = false;
  }

  // Bytes that are zero choose neither.
  const FeatureProfile& profile = settings.features;
  features.workgroups =
      !source.percent(100 - settings.workgroupPercent) && profile.workgroups && !settings.forSlang;
  features.aliasedBuffers = !source.percent(88) && profile.aliasedBuffers && !settings.forSlang;
  // A caller from outside is no member of a workgroup.
  if (features.workgroups) features.exports = false;
  return features;
}

Features focused(Features features, Focus focus) {
  if (focus == Focus::None) return features;
  features.generics = features.associatedTypes = features.genericTypes = false;
  features.existentials = features.tableValues = features.functionValues = false;
  features.unsizedArrays = features.multiLevelExits = false;
  // Folders get expressions of their own, a few kinds at a time.
  features.algebra = false;
  features.manyNests = features.loops && features.earlyExits && focus == Focus::Control;
  features.loops = focus == Focus::Loops || (features.loops && focus != Focus::Folding);
  // Most loop passes leave a loop with a second exit alone.
  if (focus == Focus::Loops) features.earlyExits = features.earlyExits && features.switches;
  return features;
}

void aliasBuffers(Program& program, bool aliasesInput) {
  program.output->decorate(Op::Aliased);
  if (aliasesInput) {
    program.input->decorate(Op::Aliased);
    return;
  }
  program.outputAlias = program.addBuffer("alias", ir::pointeeOf(program.output->type()), 1);
  program.outputAlias->decorate(Op::Aliased);
}

void addBuffers(Program& program, ByteSource& source) {
  const Features& features = program.features;
  Inst* word = ir::u32Type(program.module);
  program.input = program.addBuffer("in", unsizedType(word), 0);
  program.output = program.addBuffer(
      "out", unsizedType(features.workgroups ? arrayType(word, kOutputWords) : word), 1);
  const bool isReadOnly = source.percent(50);
  if (isReadOnly) program.input->decorate(Op::ReadOnly);
  // All invocations read the input, so they would race if it were the output too.
  if (features.aliasedBuffers) aliasBuffers(program, !isReadOnly && !features.workgroups);
}

void addGlobals(Program& program, ByteSource& source) {
  ir::Module& module = program.module;
  Inst* word = ir::u32Type(module);
  addBuffers(program, source);

  TypeChooser types{program, program.environment, source};
  if (source.percent(50)) program.environment.types.push_back(types.newStruct(program.top()));
  for (std::uint32_t count = source.between(1, 2); program.features.globals && count > 0; --count) {
    Inst* type = source.percent(50) ? word : types.plain();
    Inst* first = chooseConstant(program, source, type);
    program.globals.push_back(
        makeGlobal(module, program.freshName("global"), ptrType(type, ir::Space::Private), first));
  }
  if (!program.features.specConstants || !program.settings.specConstants) return;
  Inst* spec =
      module.create(program.top(), Op::SpecConst, word, {chooseConstant(program, source, word)});
  spec->setName(program.freshName("spec"));
  spec->decorate(Op::SpecId, {u32Const(module, 0)});
  const Op op = source.pick({Op::Add, Op::Sub, Op::Mul, Op::And, Op::Xor});
  program.environment.values.push_back(
      ir::Builder(program.top()).compute(op, {spec, chooseConstant(program, source, word)}));
}

void addFocusedDefinitions(Program& program, ByteSource& source) {
  const Focus focus = program.settings.focus;
  ByteSource mainBytes = source.split(kDefinitionBytes);
  for (int count = 0; count < 2 && source.percent(focus == Focus::Control ? 40 : 10); ++count) {
    ByteSource bytes = source.split(kDefinitionBytes);
    addFunction(program, bytes, bytes.between(1, 5));
  }
  const std::uint32_t most = focus == Focus::Control ? 9 : 4;
  addMain(program, mainBytes,
          focus == Focus::Folding ? mainBytes.below(3) : mainBytes.between(2, most));
}

void addDefinitions(Program& program, ByteSource& source) {
  if (program.settings.focus != Focus::None) return addFocusedDefinitions(program, source);
  const Features& features = program.features;
  // Phases take the rest.
  const std::uint32_t size =
      program.settings.size - (features.workgroups ? program.settings.size / 3 : 0);
  Tally tally(program.module);
  const auto below = [&](std::uint32_t percent) {
    return tally.count() < std::uint64_t{size} * percent / 100;
  };
  const auto statements = [&](ByteSource& bytes) {
    return std::min(bytes.between(2, 5), size / kInstructionsPerStatement / 3);
  };
  // Split off first, so that it stays as it is when the number of other definitions changes.
  ByteSource mainBytes = source.split(2 * kDefinitionBytes);

  if (ByteSource bytes = source.split(kDefinitionBytes);
      (bytes.percent(30) || features.functionValues) && size >= 200) {
    addFunction(program, bytes, 1);
  }
  const bool usesInterfaces = features.generics || features.existentials;
  const SlangFeatures& slang = program.slang.features;
  const bool nests = features.associatedTypes || slang.existentialParts || slang.blankets;
  const std::size_t first = nests ? source.pick({2U, 2U, 3U}) : 1;
  while (usesInterfaces && program.interfaces.size() < first &&
         below(features.muchDispatch ? 70 : 40)) {
    ByteSource bytes = source.split(kDefinitionBytes);
    addInterface(program, bytes);
  }
  // A small program may have no room left for one.
  if (ByteSource bytes = source.split(kDefinitionBytes);
      features.generics && (size >= 200 || below(40))) {
    addGenericFunction(program, bytes, statements(bytes), !program.interfaces.empty());
  }
  if (ByteSource bytes = source.split(kDefinitionBytes / 4); features.com) {
    addComInterface(program, bytes);
  }
  while (below(55)) {
    ByteSource bytes = source.split(kDefinitionBytes);
    const std::uint32_t kind = bytes.below(10);
    const std::uint32_t count = statements(bytes);
    if (kind < 2 && usesInterfaces) {
      addInterface(program, bytes);
    } else if (kind < 5 && features.generics) {
      addGenericFunction(program, bytes, count, false);
    } else {
      addFunction(program, bytes, count);
    }
  }
  const std::uint32_t left = size - std::min(size, tally.count() + size / 8);
  addMain(program, mainBytes, std::max(left, size / 5) / kInstructionsPerStatement);
}

} // namespace
} // namespace generator

ir::Module generate(std::span<const std::uint8_t> bytes, const GeneratorSettings& settings) {
  return generate(ByteSource(bytes).split(bytes.size()), settings);
}

ir::Module generate(ByteSource source, const GeneratorSettings& settings) {
  if (settings.topic) return aimed::generate(source, *settings.topic, settings.size);
  ir::Module module;
  GeneratorSettings implied = settings;
  implied.forVulkan = settings.forVulkan || settings.forSlang;
  generator::Program program{module, implied, generator::chooseFeatures(source.split(32), implied)};
  if (settings.forSlang) generator::chooseSlangFeatures(program, source.split(48));
  program.features = generator::focused(program.features, settings.focus);
  ByteSource globals = source.split(64);
  generator::addGlobals(program, globals);
  if (program.features.workgroups) generator::addWorkgroup(program, globals);
  if (settings.forSlang) generator::addLookalikes(program, source.split(48));
  generator::addDefinitions(program, source);
  return module;
}

} // namespace passproof::fuzz
