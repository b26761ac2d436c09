#include "passproof/oracle/evidence/subgroups.h"

#include <algorithm>
#include <array>

#include "passproof/ir/outside/operation.h"
#include "passproof/oracle/launch_keys.h"

namespace passproof::oracle {
namespace {

constexpr std::uint64_t kSubgroupFuel = 1U << 20U;
constexpr std::uint64_t kStepsForSubgroups = 1U << 24U;
constexpr unsigned kMostInputs = 8;

struct Oddity {
  const char* key;
  std::uint32_t word;
  const char* sentence;
};

constexpr std::array kOddities = {
    Oddity{kSubgroupSizeKey, 2, "the two differ with subgroups of 2, which few devices have"},
    Oddity{kSubgroupSizeKey, 1, "the two differ with subgroups of 1, which few devices have"},
    Oddity{
        kScatteredKey, 1,
        "the two differ unless subgroups follow the local index, which Vulkan does not promise"}};

bool isSubgroupOperation(const Line& line) {
  return line.inst->is(ir::Op::Collective) &&
         std::holds_alternative<ir::outside::Subgroup>(operationOf(*line.inst));
}

/// Whether it speaks of more than one quad.
bool spansQuads(const Line& line) {
  return isSubgroupOperation(line) &&
         line.inst->operand(0)->name().find("Quad") == std::string::npos;
}

bool readsSubgroupIds(Interpreter& side) {
  return std::ranges::any_of(side.interfaceFor({}).ports, [](const Port& port) {
    return port.kind == Port::Kind::Builtin && port.key.find("Subgroup") != std::string::npos;
  });
}

} // namespace

std::string doubtAboutSubgroups(Tester& tester, const Changes& changes) {
  Trial& trial = tester.trial();
  if (!readsSubgroupIds(trial.before()) && !readsSubgroupIds(trial.after()) &&
      std::ranges::none_of(changes.all, isSubgroupOperation) &&
      std::ranges::none_of(changes.removed, isSubgroupOperation))
    return {};
  if (!trial.before().interfaceFor({}).hasWorkgroups() &&
      (std::ranges::any_of(changes.all, spansQuads) ||
       std::ranges::any_of(changes.removed, spansQuads)))
    return "a device's subgroups may hold more vertices or fragments than a run has";
  const std::uint64_t deadline = trial.stepsTaken() + kStepsForSubgroups;
  unsigned tried = 0;
  for (const Input& input : tester.agreeing()) {
    if (!input.contains(kDispatchKey)) continue;
    if (++tried > kMostInputs || trial.stepsTaken() > deadline) break;
    for (const Oddity& oddity : kOddities) {
      Input odd = input;
      odd[oddity.key] = {oddity.word};
      if (isFault(trial.run(odd, kSubgroupFuel))) return oddity.sentence;
    }
  }
  return {};
}

} // namespace passproof::oracle
