#include "passproof/ir/slang/in/custom_derivatives.h"

#include <algorithm>

#include "passproof/ir/constants.h"
#include "passproof/ir/slang/in/partials.h"
#include "passproof/ir/slang/in/program.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {
namespace {

/// Each call takes one slot, and one for each of its inputs or outputs. A run that needs more has
/// undefined behaviour, and so is left out.
constexpr std::uint32_t kSweepSlots = 256;

/// The fields of a sweep's state.
enum class SweepField : std::uint8_t {
  /// The slot of this run. At a call's first slot, its custom derivative is called.
  Chosen,
  /// The first slot of the next call.
  Next,
  /// Of the tangents that have gone into custom calls, each times its weight.
  Sum,
  /// By slot, the adjoint of an output, and what the custom derivative gave for an input.
  Adjoints,
  Weights,
};

Inst* fieldOf(Builder& builder, Inst* state, SweepField field, Inst* slot = nullptr) {
  std::vector<Inst*> path{
      fieldsOf(ir::pointeeOf(state->type()))[static_cast<std::size_t>(field)].key};
  if (slot != nullptr) path.push_back(slot);
  return builder.address(state, path);
}

void requireSingle(Inst* type) {
  if (bitWidth(type) != 32)
    throw Unsupported("a custom backward derivative beside halves or doubles");
}

/// The body of a dual that leaves its tangents to a custom derivative.
class CustomDual {
public:
  CustomDual(Program& program, const CustomCall& call, const Term* derivative, Direction direction)
      : program_(program), duals_(program.derivatives().duals()), call_(call),
        derivative_(derivative), declared_(duals_.declare(*call.func, direction)),
        values_(program.context(), atEnd(declared_.first->firstChild())),
        builder_(values_.builder()), partials_(builder_, declared_.second.spoiled, duals_.cuts()),
        ports_(portsOf(program.context(), call.callee)),
        given_(portsOf(program.context(), derivative)) {}

  Inst* byForward(bool isTransposed) {
    matchForward(program_.context(), ports_, givenTypes(given_.size()));
    // Transposing keeps only the linear part.
    const std::vector<Value> offsets = isTransposed ? callForward(false) : std::vector<Value>();
    const std::vector<Value> outputs = callForward(true);
    DualValue result;
    for (std::size_t index = 0; index < ports_.size(); ++index) {
      const Port& port = ports_[index];
      if (!port.isWritten || port.type->term->is("Void")) continue;
      std::vector<Inst*> floats = floatsIn(port, outputs[index]);
      if (isTransposed) {
        const std::vector<Inst*> offset = floatsIn(port, offsets[index]);
        for (std::size_t lane = 0; lane < floats.size(); ++lane) {
          floats[lane] = partials_.difference(floats[lane], offset[lane]);
        }
      }
      const Value primal =
          port.pair != nullptr ? values_.member(outputs[index], 0) : outputs[index];
      if (port.isPointer) values_.store(parameter(index), primal);
      result = {values_.convert(primal, *port.type).inst, port.lanes.tangent(builder_, floats)};
      if (port.isPointer) setTangent(index, std::exchange(result, {}).tangent);
    }
    duals_.giveBack(builder_, result);
    return declared_.first;
  }

  Inst* byBackward() {
    matchBackward(program_.context(), ports_, givenTypes(given_.size() - 1));
    std::size_t inputs = 0;
    std::size_t outputs = 0;
    for (const Port& port : ports_) {
      for (std::size_t lane = 0; lane < port.lanes.size(); ++lane)
        requireSingle(port.lanes.typeAt(lane));
      inputs += port.isRead ? port.lanes.size() : 0;
      outputs += port.isWritten ? port.lanes.size() : 0;
    }
    first_ = builder_.load(field(SweepField::Next));
    Inst* last = slotAt(std::max(inputs, outputs));
    builder_.load(field(SweepField::Weights, last));
    builder_.store(field(SweepField::Next),
                   builder_.compute(Op::Add, {last, values_.word(1).inst}));

    Inst* calling = makeBlock(atEnd(declared_.first));
    Inst* merge = makeBlock(atEnd(declared_.first));
    builder_.ifElse(isChosen(first_), calling, merge, merge);
    builder_.moveTo(atEnd(calling));
    callBackward();
    builder_.br(merge);
    builder_.moveTo(atEnd(merge));

    weighInputs();
    Inst* result = builder_.call(call_.func, declared_.second.primals);
    Inst* tangent = seedOutputs();
    duals_.giveBack(builder_, {result->type()->is(Op::VoidType) ? nullptr : result, tangent});
    return declared_.first;
  }

private:
  [[nodiscard]] std::vector<const Type*> givenTypes(std::size_t count) const {
    std::vector<const Type*> types(count);
    std::ranges::transform(std::span(given_).first(count), types.begin(), &Port::type);
    return types;
  }

  [[nodiscard]] Value parameter(std::size_t index) const {
    Value value = call_.arguments.at(index);
    value.inst = declared_.second.primals[index];
    return value;
  }

  Value primalAt(std::size_t index) {
    return ports_[index].isPointer ? values_.load(parameter(index)) : parameter(index);
  }

  std::vector<Inst*> tangentsAt(std::size_t index) {
    Inst* tangent = declared_.second.tangents[index];
    if (tangent != nullptr && ports_[index].isPointer) tangent = builder_.load(tangent);
    return ports_[index].lanes.ofTangent(builder_, tangent);
  }

  void setTangent(std::size_t index, Inst* tangent) {
    if (Inst* place = declared_.second.tangents[index]) {
      builder_.store(place, orZero(tangent, ir::pointeeOf(place->type())));
    }
  }

  std::vector<Inst*> floatsIn(const Port& port, const Value& pair) {
    if (port.pair == nullptr) return {};
    return port.lanes.ofDifferential(builder_, values_.member(pair, 1).inst);
  }

  /// In a variable, if the derivative's parameter is a pointer.
  Value argumentFor(const Port& port, const Value& value) {
    if (!given_[*port.position].isPointer) return value;
    const Value copy = values_.variable(*value.type);
    values_.store(copy, value);
    return copy;
  }

  Value pairAt(std::size_t index, std::span<Inst* const> floats) {
    const Port& port = ports_[index];
    const Value primal = primalAt(index);
    if (port.pair == nullptr) return primal;
    return values_.assemble(*port.pair, {primal, port.lanes.differential(builder_, floats)});
  }

  /// Gives each port's value afterwards.
  std::vector<Value> callForward(bool withTangents) {
    std::vector<Value> arguments;
    for (std::size_t index = 0; index + 1 < ports_.size(); ++index) {
      const std::vector<Inst*> floats =
          withTangents ? tangentsAt(index) : std::vector<Inst*>(ports_[index].lanes.size());
      arguments.push_back(argumentFor(ports_[index], pairAt(index, floats)));
    }
    const Value result = program_.derivatives().callCustom(values_, derivative_, arguments);
    for (std::size_t index = 0; index < arguments.size(); ++index) {
      if (given_[index].isPointer) arguments[index] = values_.load(arguments[index]);
    }
    arguments.push_back(result);
    return arguments;
  }

  Inst* field(SweepField which, Inst* slot = nullptr) {
    return fieldOf(builder_, declared_.second.sweep, which, slot);
  }

  Inst* slotAt(std::size_t distance) {
    return builder_.compute(Op::Add,
                            {first_, values_.word(static_cast<std::uint32_t>(distance)).inst});
  }

  Inst* isChosen(Inst* slot) {
    return builder_.compute(Op::Eq, {builder_.load(field(SweepField::Chosen)), slot});
  }

  void callBackward() {
    std::vector<Value> arguments;
    std::size_t slot = 0;
    for (std::size_t index = 0; index < ports_.size(); ++index) {
      const Port& port = ports_[index];
      if (!port.position) continue;
      std::vector<Inst*> adjoints(port.lanes.size());
      for (Inst*& adjoint : adjoints) {
        if (port.isWritten) adjoint = builder_.load(field(SweepField::Adjoints, slotAt(++slot)));
      }
      arguments.push_back(argumentFor(port, port.isRead
                                                ? pairAt(index, adjoints)
                                                : port.lanes.differential(builder_, adjoints)));
    }
    program_.derivatives().callCustom(values_, derivative_, arguments);
    slot = 0;
    for (const Port& port : ports_) {
      if (port.pair == nullptr) continue;
      for (Inst* weight : floatsIn(port, values_.load(arguments[*port.position]))) {
        builder_.store(field(SweepField::Weights, slotAt(++slot)), weight);
      }
    }
  }

  void weighInputs() {
    Inst* sum = builder_.load(field(SweepField::Sum));
    std::size_t slot = 0;
    for (std::size_t index = 0; index < ports_.size(); ++index) {
      if (ports_[index].pair == nullptr) continue;
      for (Inst* tangent : tangentsAt(index)) {
        Inst* weight = builder_.load(field(SweepField::Weights, slotAt(++slot)));
        sum = partials_.sum(sum, partials_.product(weight, tangent));
      }
    }
    builder_.store(field(SweepField::Sum), sum);
  }

  /// Gives the result's tangent.
  Inst* seedOutputs() {
    std::size_t slot = 0;
    Inst* tangent = nullptr;
    for (std::size_t index = 0; index < ports_.size(); ++index) {
      const Port& port = ports_[index];
      if (!port.isWritten) continue;
      std::vector<Inst*> seeds(port.lanes.size());
      Inst* type = floatType(builder_.module(), 32);
      for (Inst*& seed : seeds) {
        seed = builder_.select(isChosen(slotAt(++slot)), floatConst(type, 1), floatConst(type, 0));
      }
      tangent = port.lanes.tangent(builder_, seeds);
      if (port.isPointer) setTangent(index, tangent);
    }
    return tangent;
  }

  Program& program_;
  Duals& duals_;
  const CustomCall& call_;
  const Term* derivative_;
  std::pair<Inst*, DualOperands> declared_;
  Values values_;
  Builder& builder_;
  Partials partials_;
  std::vector<Port> ports_;
  /// The derivative's own.
  std::vector<Port> given_;
  /// This call's first slot.
  Inst* first_ = nullptr;
};

} // namespace

Inst* sweepType(Module& module) {
  // No name in Slang has a space.
  const std::string name = "sweep state";
  if (Inst* known = module.find(name)) return known;
  Inst* type = makeStruct(atEnd(module.root()), name);
  Inst* single = floatType(module, 32);
  addField(type, makeKey(module, "chosen"), u32Type(module));
  addField(type, makeKey(module, "next"), u32Type(module));
  addField(type, makeKey(module, "sum"), single);
  addField(type, makeKey(module, "adjoints"), arrayType(single, kSweepSlots));
  addField(type, makeKey(module, "weights"), arrayType(single, kSweepSlots));
  return type;
}

Inst* dualByForward(Program& program, const CustomCall& call, const Term* derivative,
                    Direction direction) {
  return CustomDual(program, call, derivative, direction)
      .byForward(direction != Direction::Forward);
}

Inst* dualByBackward(Program& program, const CustomCall& call, const Term* derivative) {
  return CustomDual(program, call, derivative, Direction::Sweep).byBackward();
}

Sweep::Sweep(Builder& builder)
    : builder_(builder),
      state_(builder.var(sweepType(builder.module()), zeroConst(sweepType(builder.module())))) {}

Inst* Sweep::runChoosing(Inst* slot, const std::function<Inst*()>& run) {
  Module& module = builder_.module();
  builder_.store(fieldOf(builder_, state_, SweepField::Chosen), slot);
  builder_.store(fieldOf(builder_, state_, SweepField::Next), u32Const(module, 0));
  builder_.store(fieldOf(builder_, state_, SweepField::Sum), literal(floatType(module, 32), 0));
  Inst* direct = run();
  Inst* sum = builder_.load(fieldOf(builder_, state_, SweepField::Sum));
  if (direct == nullptr) return sum;
  requireSingle(direct->type());
  return builder_.compute(Op::FAdd, {direct, sum}, kVulkanFloat);
}

Inst* Sweep::gradient(const std::function<Inst*()>& run) {
  return runChoosing(u32Const(builder_.module(), kSweepSlots), run);
}

void Sweep::callCustomDerivatives(const std::function<Inst*()>& run) {
  Module& module = builder_.module();
  gradient(run);
  Inst* func = builder_.place().parent->parent();
  Inst* header = makeBlock(atEnd(func));
  Inst* body = makeBlock(atEnd(func));
  Inst* latch = makeBlock(atEnd(func));
  Inst* merge = makeBlock(atEnd(func));
  Inst* left = addParam(header, u32Type(module));
  builder_.loop(header, merge, latch, {builder_.load(fieldOf(builder_, state_, SweepField::Next))});
  builder_.moveTo(atEnd(header));
  Inst* slot = builder_.compute(Op::Sub, {left, u32Const(module, 1)});
  builder_.ifElse(builder_.compute(Op::Ne, {left, u32Const(module, 0)}), body, merge, body);
  builder_.moveTo(atEnd(body));
  Inst* adjoint = runChoosing(slot, run);
  builder_.store(fieldOf(builder_, state_, SweepField::Adjoints, slot), adjoint);
  builder_.br(latch);
  Builder(atEnd(latch)).br(header, {slot});
  builder_.moveTo(atEnd(merge));
}

} // namespace passproof::ir::slang::in
