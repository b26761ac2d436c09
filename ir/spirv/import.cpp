#include "passproof/ir/spirv/import.h"

#include <map>

#include "passproof/ir/constants.h"
#include "passproof/ir/spirv/in/flow.h"
#include "passproof/ir/spirv/names.h"
#include "passproof/ir/types.h"
#include "passproof/ir/verify.h"

namespace passproof::ir::spirv {
namespace {

/// Newer than the oldest headers that we build with.
constexpr auto kFastMathDefault = static_cast<spv::ExecutionMode>(6028);
constexpr auto kMaximallyReconverges = static_cast<spv::ExecutionMode>(6023);

/// What an entry point's execution modes say.
struct EntryModes {
  FloatRules rules;
  std::vector<Inst*> workgroupSize;
};

class Importer {
public:
  Importer(const Index& index, Module& module, const ImportOptions& options)
      : index_(index), definitions_(index, module), options_(options) {}
  void run();

private:
  struct Pending {
    Id id;
    FloatRules rules;
    Inst* func;
  };

  EntryModes modesOf(Id function);
  void addMode(const Instruction& source, EntryModes& modes);
  Inst* declare(Id id, std::string name, const FloatRules& rules);
  Inst* callee(Id id, const FloatRules& rules);

  const Index& index_;
  Definitions definitions_;
  const ImportOptions& options_;
  /// Entry points with different float rules do not share their callees.
  std::map<std::pair<Id, FloatRules>, Inst*> callees_;
  std::vector<Pending> pending_;
};

void Importer::addMode(const Instruction& source, EntryModes& modes) {
  using enum spv::ExecutionMode;
  const auto mode = static_cast<spv::ExecutionMode>(source[1]);
  if (mode == LocalSize || mode == LocalSizeId) {
    modes.workgroupSize.clear();
    for (const std::uint32_t size : {source[2], source[3], source[4]}) {
      modes.workgroupSize.push_back(mode == LocalSize ? u32Const(definitions_.module(), size)
                                                      : definitions_.value(size));
    }
  } else if (mode == kFastMathDefault) {
    const std::optional<std::uint64_t> mask = literalBits(*definitions_.value(source[3]));
    if (!mask) refuse(source, "an FPFastMathDefault that is no constant");
    modes.rules.addFastMathDefault(source, bitWidth(definitions_.type(source[2])),
                                   static_cast<std::uint32_t>(*mask));
  } else if (mode != kMaximallyReconverges && mode != SubgroupUniformControlFlowKHR &&
             !modes.rules.addMode(mode, source)) { // Those two only concern other invocations.
    refuse(source, "execution mode " + nameOf(mode));
  }
}

EntryModes Importer::modesOf(Id function) {
  EntryModes modes{.rules = FloatRules(options_.strictFloats)};
  for (const Instruction* source : index_.executionModes(function)) addMode(*source, modes);
  if (index_.workgroupSize() != 0) {
    const Instruction& size = index_.definition(index_.workgroupSize());
    if (!size.is(spv::Op::OpConstantComposite) && !size.is(spv::Op::OpSpecConstantComposite)) {
      refuse(size, "a WorkgroupSize that is no composite constant");
    }
    modes.workgroupSize = {definitions_.value(size[0]), definitions_.value(size[1]),
                           definitions_.value(size[2])};
  }
  return modes;
}

Inst* Importer::declare(Id id, std::string name, const FloatRules& rules) {
  const std::span<const Instruction> instructions = index_.function(id);
  index_.allowOnly(id, {spv::Decoration::RelaxedPrecision});
  std::vector<Inst*> params;
  for (const Instruction& source : instructions) {
    if (source.is(spv::Op::OpFunctionParameter)) params.push_back(definitions_.type(source.type()));
  }
  Inst* result = definitions_.type(instructions.front().type());
  Inst* func = makeFunc(atEnd(definitions_.module().root()), std::move(name), result, params);
  if ((instructions.front()[0] &
       static_cast<std::uint32_t>(spv::FunctionControlMask::DontInline)) != 0) {
    func->decorate(Op::NoInline);
  }
  pending_.push_back({.id = id, .rules = rules, .func = func});
  return func;
}

Inst* Importer::callee(Id id, const FloatRules& rules) {
  Inst*& func = callees_[{id, rules}];
  if (func == nullptr) func = declare(id, index_.name(id), rules);
  return func;
}

void Importer::run() {
  if (index_.entryPoints().empty()) throw Unsupported("a module with no OpEntryPoint");
  for (const Instruction* entry : index_.entryPoints()) {
    const auto model = static_cast<spv::ExecutionModel>((*entry)[0]);
    if (model != spv::ExecutionModel::GLCompute) refuse(*entry, "execution model " + nameOf(model));
    const EntryModes modes = modesOf((*entry)[1]);
    declare((*entry)[1], entry->string(2), modes.rules)
        ->decorate(Op::EntryPoint, modes.workgroupSize);
  }
  Inst* root = definitions_.module().root();
  std::size_t next = 0;
  while (next < pending_.size()) { // It grows as calls are found.
    const Pending work = pending_[next++];
    BodyImporter body(definitions_, work.rules, [&](Id id) { return callee(id, work.rules); });
    importFunction(body, index_.function(work.id), work.func);
  }
  // The text reads best with the functions after what they use.
  for (const Pending& work : pending_) work.func->moveTo(atEnd(root));
}

} // namespace

Module import(std::span<const std::uint32_t> words, const ImportOptions& options) {
  const Index index(words);
  Module module;
  Importer(index, module, options).run();
  try {
    verify(module);
  } catch (const Error& error) {
    throw Unsupported(std::string("SPIR-V that the IR cannot hold: ") + error.what());
  }
  return module;
}

} // namespace passproof::ir::spirv
