// A call of `fwd_diff` runs the dual function once. One of `bwd_diff` runs it for each float that
// is differentiated by.

#include <algorithm>
#include <optional>

#include "passproof/ir/constants.h"
#include "passproof/ir/slang/in/custom_derivatives.h"
#include "passproof/ir/slang/in/footprint.h"
#include "passproof/ir/slang/in/partials.h"
#include "passproof/ir/slang/in/program.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {
namespace {

std::vector<const Type*> typesOf(const std::vector<Value>& values) {
  std::vector<const Type*> types(values.size());
  std::ranges::transform(values, types.begin(), &Value::type);
  return types;
}

/// The ports of a forward derivative that has no declaration, from those of its own derivative.
std::vector<Port> portsUnder(const std::vector<const Type*>& types) {
  std::vector<Port> ports;
  for (const Type* given : types) {
    const Type& type = withoutPointer(*given);
    ports.push_back({.type = type.term->is("DiffPair") ? &type.member(0) : &type,
                     .isPointer = given != &type,
                     .isWritten = given != &type});
  }
  return ports;
}

/// One call of `fwd_diff` or `bwd_diff`, as runs of a dual function.
class DualRuns {
public:
  DualRuns(Values& values, Program& program, const std::vector<Port>& ports,
           const std::vector<Value>& arguments)
      : values_(values), builder_(values.builder()), duals_(program.derivatives().duals()),
        ports_(ports), arguments_(arguments),
        spoiled_(builder_.var(values.truth(false).type->ir, values.truth(false).inst)),
        partials_(builder_, spoiled_, duals_.cuts()), primals_(ports.size()), given_(ports.size()) {
    for (std::size_t index = 0; index < ports.size(); ++index) take(index);
    for (const Port& port : ports) requireTrueZero(program, port);
  }

  Value forward(Inst* dual, const Type& result) {
    std::vector<std::vector<Inst*>> tangents = given_;
    std::vector<Value> outputs = run(dual, tangents, nullptr);
    for (std::size_t index = 0; index < ports_.size(); ++index) {
      const Port& port = ports_[index];
      const bool isResult = index + 1 == ports_.size();
      if (!isResult && !port.isWritten) continue;
      if (port.pair != nullptr) outputs[index] = pairOf(port, outputs[index], tangents[index]);
      if (!isResult) values_.store(arguments_[index], outputs[index]);
    }
    return result.term->is("Void") ? values_.nothing() : values_.convert(outputs.back(), result);
  }

  void backward(Inst* dual, std::optional<Sweep> sweep) {
    Inst* state = sweep ? sweep->state() : nullptr;
    if (sweep) sweep->callCustomDerivatives([&] { return weighed(dual, noTangents(), state); });
    const auto hasGradient = [](const Port& port) { return port.isRead && port.lanes.size() != 0; };
    if (!sweep && std::ranges::none_of(ports_, hasGradient)) weighed(dual, noTangents(), state);
    std::vector<std::vector<Inst*>> gradients = noTangents();
    for (std::size_t index = 0; index < ports_.size(); ++index) {
      for (std::size_t lane = 0; ports_[index].isRead && lane < gradients[index].size(); ++lane) {
        Inst* type = ports_[index].lanes.typeAt(lane);
        std::vector<std::vector<Inst*>> seeds = noTangents();
        seeds[index][lane] = floatConst(type, 1);
        const auto once = [&] { return weighed(dual, seeds, state); };
        gradients[index][lane] = resized(sweep ? sweep->gradient(once) : once(), type);
      }
    }
    for (std::size_t index = 0; index < ports_.size(); ++index) {
      const Port& port = ports_[index];
      if (port.pair == nullptr) continue;
      values_.store(arguments_[*port.position], pairOf(port, primals_[index], gradients[index]));
    }
  }

private:
  /// A type's own `dzero` may give anything, and then no derivative is the true one.
  void requireTrueZero(Program& program, const Port& port) {
    if (port.pair == nullptr || !port.type->term->defines("struct")) return;
    const Term* dzero = program.context().evaluator.lookUp((*port.pair->term)[1], CoreKey::Zero);
    if (!dzero->defines("func") || dzero->node->sourceName().find("__syn") != std::string::npos)
      return;
    const Value zero = program.callBody(values_, dzero, {}, Tracking::None).result;
    for (Inst* lane : port.lanes.ofDifferential(builder_, zero.inst)) partials_.requireZero(lane);
  }

  /// Reads a port's argument, before anything is written.
  void take(std::size_t index) {
    const Port& port = ports_[index];
    given_[index].resize(port.lanes.size());
    if (!port.position || *port.position == arguments_.size()) return;
    Value value = arguments_[*port.position];
    const bool isPointer = value.type->shape == Type::Shape::Pointer;
    if (isPointer && !port.isRead) return;
    if (isPointer) value = values_.load(value);
    if (port.pair != nullptr) {
      primals_[index] = values_.member(value, 0);
      value = values_.member(value, 1);
    } else if (port.isRead) {
      primals_[index] = value;
    }
    given_[index] = port.lanes.ofDifferential(builder_, value.inst);
  }

  [[nodiscard]] std::vector<std::vector<Inst*>> noTangents() const {
    std::vector<std::vector<Inst*>> tangents;
    tangents.reserve(ports_.size());
    for (const Port& port : ports_) tangents.emplace_back(port.lanes.size());
    return tangents;
  }

  /// Gives the value of each port that is written, and replaces its tangents.
  std::vector<Value> run(Inst* dual, std::vector<std::vector<Inst*>>& tangents, Inst* sweep) {
    DualOperands operands{.spoiled = spoiled_, .sweep = sweep};
    for (std::size_t index = 0; index + 1 < ports_.size(); ++index) {
      const Port& port = ports_[index];
      values_.context().budget.spend(port.lanes.size());
      for (Inst* given : tangents[index]) {
        if (given != nullptr) partials_.requireModerate(given);
      }
      Inst* primal = port.isRead ? values_.convert(primals_[index], *port.type).inst : nullptr;
      Inst* tangent = port.lanes.tangent(builder_, tangents[index]);
      if (port.isPointer) {
        primal = builder_.var(port.type->ir, primal);
        if (tangent != nullptr) tangent = builder_.var(port.type->ir, tangent);
      }
      operands.primals.push_back(primal);
      operands.tangents.push_back(tangent);
    }
    const DualValue result = duals_.call(builder_, dual, operands);
    values_.leaveOutIf(builder_.load(spoiled_), "differentiable");
    std::vector<Value> outputs(ports_.size());
    for (std::size_t index = 0; index < ports_.size(); ++index) {
      const Port& port = ports_[index];
      DualValue output = result;
      if (index + 1 != ports_.size()) {
        if (!port.isWritten) continue;
        output = {builder_.load(operands.primals[index])};
        if (Inst* tangent = operands.tangents[index]) output.tangent = builder_.load(tangent);
      }
      outputs[index] = {port.type, output.primal, primals_[index].handles};
      tangents[index] = port.lanes.ofTangent(builder_, output.tangent);
    }
    return outputs;
  }

  Inst* resized(Inst* value, Inst* type) {
    if (value == nullptr || value->type() == type) return value;
    return builder_.emit(Op::FConvert, type, {value}, kVulkanFloat);
  }

  /// The sum of the outputs' tangents, each times its adjoint.
  Inst* weighed(Inst* dual, std::vector<std::vector<Inst*>> tangents, Inst* sweep) {
    run(dual, tangents, sweep);
    Inst* sum = nullptr;
    for (std::size_t index = 0; index < ports_.size(); ++index) {
      for (std::size_t lane = 0; ports_[index].isWritten && lane < given_[index].size(); ++lane) {
        if (!hasCheckedAdjoints_) partials_.requireModerate(given_[index][lane]);
        Inst* term = partials_.product(given_[index][lane], tangents[index][lane]);
        sum = partials_.sum(sum, sum != nullptr ? resized(term, sum->type()) : term);
      }
    }
    hasCheckedAdjoints_ = true;
    return sum;
  }

  Value pairOf(const Port& port, const Value& primal, const std::vector<Inst*>& floats) {
    return values_.assemble(*port.pair, {primal, port.lanes.differential(builder_, floats)});
  }

  Values& values_;
  Builder& builder_;
  Duals& duals_;
  const std::vector<Port>& ports_;
  const std::vector<Value>& arguments_;
  Inst* spoiled_;
  Partials partials_;
  /// By port: the value that it is given, and the floats of its differential.
  std::vector<Value> primals_;
  std::vector<std::vector<Inst*>> given_;
  bool hasCheckedAdjoints_ = false;
};

} // namespace

Value Derivatives::callForward(Values& values, const Term* derivative,
                               const std::vector<Value>& arguments, const Type& result) {
  std::vector<const Type*> types = typesOf(arguments);
  types.push_back(&result);
  const Term* primal = operandOf(derivative, 0);
  std::vector<Port> ports = primal->defines("func") ? portsOf(context_, primal) : portsUnder(types);
  matchForward(context_, ports, types);
  Inst* dual = duals_.of(thunkFor(derivative, ports, arguments), Direction::Forward);
  return DualRuns(values, program_, ports, arguments).forward(dual, result);
}

void Derivatives::callBackward(Values& values, const Term* derivative,
                               const std::vector<Value>& arguments) {
  std::vector<Port> ports = portsOf(context_, operandOf(derivative, 0));
  matchBackward(context_, ports, typesOf(arguments));
  Inst* thunk = thunkFor(derivative, ports, arguments);
  const bool sweeps = duals_.needsSweep(*thunk);
  Inst* dual = duals_.of(thunk, sweeps ? Direction::Sweep : Direction::Backward);
  const Footprint own = footprintOf(*thunk, context_.budget);
  const Footprint whole = footprintOf(*dual, context_.budget);
  // The function runs many times, and the custom derivatives run in between.
  const bool isRepeatable = !own.hasOtherEffects && !own.reads.meets(whole.writes) &&
                            (!sweeps || !own.writes.meets(whole.reads));
  if (!isRepeatable)
    throw Unsupported("the backward derivative of a function that reads what is written meanwhile");
  DualRuns runs(values, program_, ports, arguments);
  runs.backward(dual, sweeps ? std::optional(Sweep(values.builder())) : std::nullopt);
}

} // namespace passproof::ir::slang::in
