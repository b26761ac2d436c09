#include "passproof/ir/spirv/import.h"

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <set>
#include <tuple>

#include "passproof/ir/constants.h"
#include "passproof/ir/outside/contracts.h"
#include "passproof/ir/outside/emit.h"
#include "passproof/ir/spirv/classes.h"
#include "passproof/ir/spirv/in/flow.h"
#include "passproof/ir/spirv/in/promises.h"
#include "passproof/ir/spirv/in/stage.h"
#include "passproof/ir/spirv/names.h"
#include "passproof/ir/types.h"
#include "passproof/ir/verify.h"

namespace passproof::ir::spirv {
namespace {

/// Newer than the oldest headers that we build with.
constexpr auto kFastMathDefault = static_cast<spv::ExecutionMode>(6028);

/// What an entry point's execution modes say.
struct EntryModes {
  FloatRules rules;
  std::vector<Inst*> workgroupSize;
  std::set<std::string> pipelineModes;
  std::uint32_t outputVertices = 0;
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
    Purity purity;
    Stage* stage;
  };

  struct Entry {
    Stage* stage;
    /// These two differ in a graphics module; see `wrapEntry`.
    Inst* func;
    Inst* body;
  };

  [[nodiscard]] std::string nameFor(const Instruction& entry) const;
  Entry declareEntry(const Instruction& source);
  EntryModes modesOf(Id function);
  void addMode(const Instruction& source, EntryModes& modes);
  Inst* declare(Id id, std::string name, const FloatRules& rules, Effects ofCallers, Stage* stage);
  Inst* callee(Id id, const Pending& caller);

  const Index& index_;
  Definitions definitions_;
  const ImportOptions& options_;
  /// Callers with different float rules or promises do not share their callees.
  std::map<std::tuple<Id, FloatRules, Effects, const Stage*>, Inst*> callees_;
  std::deque<Stage> stages_;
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
  } else if (classOf(Qualifier::ExecutionMode, source[1]) == QualifierClass::Contract) {
    modes.pipelineModes.insert(nameOf(mode) +
                               (source.size() > 2 ? "(" + std::to_string(source[2]) + ")" : ""));
    if (mode == OutputVertices) modes.outputVertices = source[2];
  } else if (!modes.rules.addMode(mode, source)) {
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

Inst* Importer::declare(Id id, std::string name, const FloatRules& rules, Effects ofCallers,
                        Stage* stage) {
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
  pending_.push_back({.id = id,
                      .rules = rules,
                      .func = func,
                      .purity = {effectsAllowedBy(instructions.front()), ofCallers},
                      .stage = stage});
  return func;
}

Inst* Importer::callee(Id id, const Pending& caller) {
  const Effects allowed = caller.purity.onGlobals();
  Inst*& func = callees_[{id, caller.rules, allowed,
                          needsOwnFunctions(caller.stage->model) ? caller.stage : nullptr}];
  if (func == nullptr) func = declare(id, index_.name(id), caller.rules, allowed, caller.stage);
  return func;
}

/// Only entry points of different stages may share a name.
std::string Importer::nameFor(const Instruction& entry) const {
  const std::string name = entry.string(2);
  const auto namesakes = std::ranges::count_if(
      index_.entryPoints(), [&](const Instruction* other) { return other->string(2) == name; });
  return namesakes == 1 ? name : name + "." + stageNameOf(entry);
}

Importer::Entry Importer::declareEntry(const Instruction& source) {
  Module& module = definitions_.module();
  std::string stage = stageNameOf(source);
  EntryModes modes = modesOf(source[1]);
  const auto model = static_cast<spv::ExecutionModel>(source[0]);
  const auto has = [&](const char* mode) { return modes.pipelineModes.contains(mode); };
  Stage& own = stages_.emplace_back(Stage{.entry = &source,
                                          .model = model,
                                          .outputVertices = modes.outputVertices,
                                          .corners = has("OutputPoints")      ? 1U
                                                     : has("OutputLineStrip") ? 2U
                                                                              : 3U,
                                          .hasFlatDomain = has("Quads") || has("Isolines")});
  if (model == spv::ExecutionModel::TessellationControl) {
    if (modes.outputVertices == 0) refuse(source, "a patch whose size another module gives");
    modes.workgroupSize = {u32Const(module, modes.outputVertices), u32Const(module, 1),
                           u32Const(module, 1)};
  }
  const std::string name = nameFor(source);
  Inst* body = declare(source[1], index_.hasGraphics() ? name + ".body" : name, modes.rules,
                       Effects::Any, &own);
  Inst* func =
      index_.hasGraphics() ? makeFunc(atEnd(module.root()), name, voidType(module), {}) : body;
  func->decorate(Op::EntryPoint, hasWorkgroups(model) ? modes.workgroupSize : std::vector<Inst*>());
  for (const std::string& mode : modes.pipelineModes) stage += " " + mode;
  if (stage != "compute") {
    func->decorate(Op::Contract, {module.string("stage"), module.string(stage)});
  }
  if (index_.hasVulkanModel()) {
    func->decorate(Op::Contract, {module.string(outside::kMemoryModelSubject),
                                  module.string(outside::kVulkanModel)});
  }
  return {.stage = &own, .func = func, .body = body};
}

void Importer::run() {
  if (index_.entryPoints().empty()) throw Unsupported("a module with no OpEntryPoint");
  std::vector<Entry> entries;
  for (const Instruction* source : index_.entryPoints()) entries.push_back(declareEntry(*source));
  Inst* root = definitions_.module().root();
  std::size_t next = 0;
  while (next < pending_.size()) { // It grows as calls are found.
    const Pending work = pending_[next++];
    definitions_.enter(*work.stage);
    BodyImporter body(definitions_, work.rules, [&](Id id) { return callee(id, work); });
    importFunction(body, index_.function(work.id), work.func);
    promisePurity(*work.func, work.purity);
  }
  std::vector<Inst*> funcs;
  for (const Entry& entry : entries) {
    if (const std::string modes = modesOf((*entry.stage->entry)[1]).rules.describe();
        !modes.empty()) {
      Builder builder(atStart(entry.body->firstChild()));
      outside::emitQuiet(builder, modes, {});
    }
    if (entry.func != entry.body) wrapEntry(definitions_, *entry.stage, entry.func, entry.body);
    funcs.push_back(entry.func);
  }
  definitions_.finish(funcs);
  // The text reads best with the functions after what they use.
  for (Inst* func : funcs) func->moveTo(atEnd(root));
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
