#include "passproof/oracle/prover/outline/shared_memory.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "passproof/ir/constants.h"
#include "passproof/ir/outside/sharing.h"
#include "passproof/ir/text.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"
#include "passproof/oracle/prover/outline/naming.h"
#include "passproof/oracle/prover/terms/give_up.h"
#include "passproof/oracle/statics/interface.h"
#include "passproof/oracle/statics/reads.h"

namespace passproof::oracle::prover {
namespace {

using ir::Inst;
using ir::Op;

/// An access to more members than this is not split into one for each.
constexpr std::uint64_t kMostMembers = 16;

struct Memory {
  std::string name;
  /// Nothing writes it, so a load needs no history.
  bool isConstant = false;
  bool isRead = true;
};

std::vector<Inst*> globalsOf(const ir::Module& module) {
  std::vector<Inst*> globals = module.root()->children().toVector();
  std::erase_if(globals, [](const Inst* it) { return !it->is(Op::Global); });
  return globals;
}

/// A name that is a number is an id, which a compiler may give to something else.
std::map<const Inst*, std::string> workgroupNamesIn(const ir::Module& module) {
  std::map<const Inst*, std::string> names;
  std::map<std::string, unsigned> counts;
  for (const Inst* global : globalsOf(module)) {
    if (ir::spaceOf(global->type()) != ir::Space::Workgroup) continue;
    const bool hasOwn = global->name().find_first_not_of("0123456789") != std::string::npos;
    const std::string name = fmt::format(
        "shared {:?} {} {}", hasOwn ? global->name() : "", shapeOf(ir::pointeeOf(global->type())),
        global->operandCount() != 0 ? ir::printOperand(*global->operand(0)) : "");
    names[global] = fmt::format("{} {} ", name, counts[name]++);
  }
  return names;
}

Memory bufferOf(const Inst& global) {
  const std::string key = keyOf(global);
  bool isWritable = false;
  bool isAliased = false;
  for (const Inst* view : globalsOf(global.module())) {
    if (keyOf(*view) != key) continue;
    isWritable |= ir::spaceOf(view->type()) == ir::Space::Storage &&
                  view->decoration(Op::ReadOnly) == nullptr;
    isAliased |= view->decoration(Op::Aliased) != nullptr;
  }
  return {fmt::format("buffer {} {:d}{:d} ", key, isWritable, isAliased),
          !isWritable && !isAliased};
}

/// Rewrites one load, store, atomic or `length`.
class Access {
public:
  Access(Inst* inst, const Memory& memory)
      : inst_(inst), memory_(memory), builder_(ir::before(inst)) {}

  void rewrite(const Route& route) {
    Inst* result = nullptr;
    if (inst_->is(Op::Load)) {
      result = load(route);
    } else if (inst_->is(Op::Store)) {
      store(route, inst_->operand(1));
    } else if (inst_->is(Op::Atomic)) {
      effect(route, "atomic " + inst_->operand(0)->name(), inst_->operands(2));
      result = emitNamed(builder_, Op::Observe, inst_->type(), "what an atomic found", {});
    } else {
      route.promise(builder_);
      std::vector<Inst*> operands = route.indices;
      if (route.type->is(Op::ArrayType)) operands.push_back(route.type->operand(1));
      result = emitNamed(builder_, Op::Opaque, inst_->type(),
                         "count of " + route.name + shapeOf(route.type), operands);
    }
    if (result != nullptr) inst_->module().replaceUses(inst_, result);
    inst_->module().erase(inst_);
  }

private:
  /// Empty for what is accessed whole.
  [[nodiscard]] std::vector<Inst*> stepsInto(Inst* type) const {
    std::vector<Inst*> steps;
    for (const ir::Member& field : ir::fieldsOf(type)) steps.push_back(field.key);
    const std::uint64_t count = steps.empty() ? ir::memberCount(type).value_or(0) : 0;
    for (std::uint32_t index = 0; index < count && count <= kMostMembers; ++index)
      steps.push_back(ir::u32Const(inst_->module(), index));
    return steps;
  }

  [[nodiscard]] std::string manner() const {
    return fmt::format("{} {} {}", ir::info(inst_->op()).text, inst_->flags(),
                       static_cast<int>(ir::outside::sharingOf(*inst_)));
  }

  static Route whole(Route route) {
    route.name += ":" + shapeOf(route.type);
    for (Inst* type = route.type; type->is(Op::ArrayType) || type->is(Op::Struct);
         type = type->operand(0)) {
      if (type->is(Op::Struct) || !type->operand(1)->is(Op::Const))
        throw GiveUp(Reason::Unsupported,
                     "an access to a whole array of structs, or of no fixed length");
    }
    return route;
  }

  void effect(const Route& place, const std::string& what, ir::InstSpan values) {
    const Route route = whole(place);
    if (!memory_.isRead) {
      // It could still race, so it must come between the same barriers.
      Inst* word = ir::u32Type(inst_->module());
      return route.promise(builder_, emitNamed(builder_, Op::Observe, word, "when " + what, {}));
    }
    route.promise(builder_);
    std::vector<Inst*> operands = route.indices;
    operands.insert(operands.end(), values.begin(), values.end());
    emitNamed(builder_, Op::Effect, nullptr, "at " + route.name + " " + what, operands);
  }

  Inst* load(const Route& place) {
    std::vector<Inst*> parts;
    for (Inst* step : stepsInto(place.type)) parts.push_back(load(place.stepped(builder_, step)));
    if (!parts.empty()) return builder_.construct(place.type, parts);
    const Route route = whole(place);
    const bool isVolatile = inst_->has(ir::Volatile);
    isVolatile ? effect(place, manner(), {}) : route.promise(builder_);
    return emitNamed(builder_, memory_.isConstant && !isVolatile ? Op::Opaque : Op::Observe,
                     route.type, "at " + route.name + " " + manner(), route.indices);
  }

  void store(const Route& route, Inst* value) {
    const std::vector<Inst*> steps = stepsInto(route.type);
    for (Inst* step : steps) store(route.stepped(builder_, step), builder_.extract(value, {step}));
    if (steps.empty()) effect(route, manner(), {value});
  }

  Inst* inst_;
  const Memory& memory_;
  ir::Builder builder_;
};

void outlineAccessesThrough(Inst* pointer, const Memory& memory) {
  for (Inst* user : pointer->users()) {
    if (user->is(Op::Address)) outlineAccessesThrough(user, memory);
    if (!user->is(Op::Load) && !user->is(Op::Store) && !user->is(Op::Atomic) &&
        !user->is(Op::Length))
      continue;
    std::vector<Inst*> steps;
    Route route{.name = memory.name, .type = ir::pointeeOf(rootOf(pointer, steps)->type())};
    ir::Builder builder(ir::before(user));
    for (Inst* step : steps) route = route.stepped(builder, step);
    Access(user, memory).rewrite(route);
  }
}

} // namespace

std::set<std::string> workgroupVariablesRead(const ir::Module& module) {
  std::set<std::string> read;
  for (const auto& [global, name] : workgroupNamesIn(module)) {
    if (mayBeRead(*global)) read.insert(name);
  }
  return read;
}

void outlineSharedMemory(ir::Module& module, const std::set<std::string>& read) {
  const std::map<const Inst*, std::string> names = workgroupNamesIn(module);
  std::vector<Inst*> outlined;
  for (Inst* global : globalsOf(module)) {
    const auto shared = names.find(global);
    if (shared == names.end() && !ir::isBuffer(ir::spaceOf(global->type()))) continue;
    outlineAccessesThrough(
        global, shared == names.end()
                    ? bufferOf(*global)
                    : Memory{.name = shared->second, .isRead = read.contains(shared->second)});
    outlined.push_back(global);
  }
  for (Inst* global : outlined) eraseAddresses(global);
}

} // namespace passproof::oracle::prover
