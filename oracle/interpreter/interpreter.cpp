#include "passproof/oracle/interpreter/interpreter.h"

#include <algorithm>
#include <utility>

#include "passproof/ir/watch.h"
#include "passproof/oracle/interpreter/solo.h"

namespace passproof::oracle {

/// Each run reuses the memory of the one before.
struct Interpreter::Instance {
  Instance(const ir::Inst& entry, SpecValues values)
      : program(entry, std::move(values)), invocation(program, shared) {}

  Program program;
  SharedState shared;
  Invocation invocation;
};

Interpreter::Interpreter(const ir::Inst& entry) : entry_(entry) {}

Interpreter::~Interpreter() = default;

const Interface& Interpreter::interfaceFor(const Input& input) {
  SpecValues values = specValuesOf(input);
  if (instance_ == nullptr || !instance_->program.adopt(values)) {
    instance_ = std::make_unique<Instance>(entry_, std::move(values));
  }
  return instance_->program.interface();
}

bool Interpreter::shapesTypes(const std::string& key) const {
  if (instance_ == nullptr) return false;
  const std::vector<std::uint32_t>& ids = instance_->program.statics().specsRead();
  return std::any_of(ids.begin(), ids.end(),
                     [&](std::uint32_t id) { return key == "spec." + std::to_string(id); });
}

void Interpreter::run(const Input& input, const RunSettings& settings, Observation& observation) {
  ir::Watch::poll();
  interfaceFor(input);
  auto& [program, shared, invocation] = *instance_;
  shared.start(program, input, settings, observation);
  invocation.start(input);
  runSolo(program, shared, invocation);
}

} // namespace passproof::oracle
