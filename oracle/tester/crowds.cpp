#include "passproof/oracle/tester/crowds.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "passproof/ir/outside/contracts.h"
#include "passproof/ir/outside/operation.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/types.h"
#include "passproof/oracle/interpreter/crowd/launch.h"
#include "passproof/oracle/launch_keys.h"

namespace passproof::oracle {
namespace {

constexpr std::array<std::uint32_t, 7> kSubgroupSizes = {4, 32, 8, 64, 16, 128, 4};
constexpr std::uint32_t kAllButOneHelp = 0xE;

bool isAboutInvocation(const Port& port) {
  return port.kind == Port::Kind::Builtin && std::ranges::any_of(port.values, &ir::Inst::isUsed);
}

bool followsFromDispatch(std::string_view key) {
  return std::ranges::any_of(std::array{"builtin.Local", "builtin.Global", "builtin.Workgroup",
                                        "builtin.Num", "builtin.Subgroup"},
                             [key](const char* start) { return key.starts_with(start); });
}

bool meetsOthers(const ir::Inst& name, const ir::Inst& user) {
  if (user.is(ir::Op::Barrier) || user.is(ir::Op::Atomic) || user.is(ir::Op::Collective))
    return true;
  if (!user.is(ir::Op::Effect)) return false;
  const ir::outside::Operation operation = ir::outside::parse(name.name()).operation;
  const auto* image = std::get_if<ir::outside::Image>(&operation);
  return std::holds_alternative<ir::outside::Alter>(operation) ||
         (image != nullptr && image->update);
}

bool isThreshold(const ir::Inst& value) {
  return value.is(ir::Op::Const) && ir::bitWidth(value.storedType()) == 32 &&
         std::ranges::any_of(value.users(), [](const ir::Inst* user) {
           return ir::info(user->op()).typing == ir::Typing::FloatCompare;
         });
}

std::string subjectOf(const Port& port, std::uint32_t word) {
  return fmt::format("{} word {}", port.key, word);
}

std::uint32_t floatWord(double value) {
  return static_cast<std::uint32_t>(ir::floatToBits(value, 32));
}

} // namespace

Crowds::Crowds(Trial& trial)
    : trial_(trial),
      isEntryPoint_(trial.before().entry().decoration(ir::Op::EntryPoint) != nullptr) {
  const Interface& before = trial.before().interfaceFor({});
  const Interface& after = trial.after().interfaceFor({});
  findAliases(before, after);
  if (!isEntryPoint_) return;
  isCompute_ = before.hasWorkgroups();
  countsWorkgroups_ = isCompute_ && (before.find(kGroupCountKey) != nullptr ||
                                     after.find(kGroupCountKey) != nullptr);
  isFragment_ = before.says("stage", "fragment");
  survey(trial.before().entry().module());
  survey(trial.after().entry().module());
  haveRivals_ = haveRivals_ || interacts_;
  for (const Interface* side : {&before, &after}) {
    haveRivals_ =
        haveRivals_ ||
        (isCompute_ ? side->invocations() > 1 || std::ranges::any_of(side->ports, isAboutInvocation)
                    : std::ranges::any_of(side->ports, &Port::writable));
  }
  if (isFragment_) findReinterpolated(before, after);
}

void Crowds::survey(const ir::Module& module) {
  for (const ir::Inst* value : module.root()->hoisted()) {
    if (isThreshold(*value)) thresholds_.push_back(static_cast<std::uint32_t>(value->bits()));
    if (!value->is(ir::Op::String) || value->uses().empty()) continue;
    const ir::Inst& user = *(*value->uses().begin())->user();
    interacts_ = interacts_ || meetsOthers(*value, user);
    if (ir::info(user.op()).typing != ir::Typing::External) continue;
    const ir::outside::Operation operation = ir::outside::parse(value->name()).operation;
    // The word that chooses pictures chooses replies and addressed memory too.
    hasImages_ = hasImages_ || std::holds_alternative<ir::outside::Handover>(operation) ||
                 std::holds_alternative<ir::outside::Addressed>(operation);
    if (const auto* image = std::get_if<ir::outside::Image>(&operation)) {
      hasImages_ = true;
      const bool isStorage = user.is(ir::Op::Observe) || user.is(ir::Op::Effect);
      hasSampledFormat_ = hasSampledFormat_ || (!isStorage && image->format.value_or(0) != 0);
    }
    haveRivals_ = haveRivals_ || (user.is(ir::Op::Effect) &&
                                  !std::holds_alternative<ir::outside::Quiet>(operation));
  }
  for (const ir::Inst* global : module.root()->children()) {
    interacts_ = interacts_ ||
                 (global->is(ir::Op::Global) &&
                  ir::spaceOf(global->storedType()) == ir::Space::Workgroup && global->isUsed());
  }
}

/// Buffers come first, and only those that both programs have.
void Crowds::findAliases(const Interface& before, const Interface& after) {
  for (const Port& port : before.ports) {
    if (port.isAliased && after.find(port.key) != nullptr)
      aliased_.push_back(numberOfBinding(port.key));
  }
  for (const auto& [subject, text] : before.contracts) {
    if (ir::outside::hasWord(text, "Aliased")) aliased_.push_back(numberOfBinding(subject));
  }
}

/// An input with neither `Centroid` nor `Sample` may be taken anywhere in its pixel.
void Crowds::findReinterpolated(const Interface& before, const Interface& after) {
  for (const Port& port : before.ports) {
    for (std::uint32_t word = 0; port.key.starts_with("in.") && word < port.words; ++word) {
      const std::string subject = subjectOf(port, word);
      if (!before.says(subject, "float32") || !after.says(subject, "float32")) continue;
      const auto lost = [&](const char* name) {
        return before.says(subject, name) && !after.says(subject, name);
      };
      const auto changed = [&](const char* name) {
        return before.says(subject, name) != after.says(subject, name);
      };
      const bool isMoved = changed("NoPerspective") || lost("Sample") ||
                           (lost("Centroid") && !after.says(subject, "Sample"));
      if (changed("Flat") || (isMoved && !before.says(subject, "Flat")))
        reinterpolated_.push_back({port.key, word});
    }
  }
}

std::uint32_t Crowds::below(std::size_t bound) {
  return static_cast<std::uint32_t>(Choice::scramble(++state_) % bound);
}

bool Crowds::areNeeded(const Input& input) {
  return areAlwaysNeeded_ ? !isCrowded(input) : interacts_ && isCompute_ && mayRefute(input);
}

bool Crowds::mayRefute(const Input& input) {
  if (isCrowded(input)) return false;
  return isCompute_ ? trial_.before().interfaceFor(input).invocations() > 1
                    : isFragment_ && interacts_;
}

/// A dispatch may start at any workgroup, unless the program counts on all of them.
void Crowds::dispatch(Input& input, bool isLeast) {
  const Interface& interface = trial_.before().interfaceFor(input);
  std::vector<std::uint32_t> first(3);
  const bool mayStartAnywhere = !countsWorkgroups_ && (isLeast || made_ % 4 == 2);
  for (std::size_t axis = 0; mayStartAnywhere && axis < first.size(); ++axis) {
    const std::uint32_t size = interface.workgroupSize.at(axis);
    const std::uint32_t group = wordOr(input, kFirstGroupKey, axis,
                                       wordOr(input, "builtin.GlobalInvocationId", axis, 0) / size);
    first[axis] = group % (isLeast ? UINT32_MAX / size : 4);
  }
  const std::uint32_t given = wordOr(input, "builtin.SubgroupSize", 0, 0);
  std::erase_if(input, [](const auto& entry) { return followsFromDispatch(entry.first); });
  if (std::ranges::max(first) != 0) input[kFirstGroupKey] = first;
  input[kDispatchKey] = {1, 1, 1};
  if (!isLeast && made_ % 2 == 1) input[kDispatchKey].at(made_ % 8 == 7 ? 1 : 0) = 2;
  input[kSubgroupSizeKey] = {
      isLeast && given >= kQuadSize ? given : kSubgroupSizes.at(made_ % kSubgroupSizes.size())};
}

void Crowds::surround(Input& input) {
  if (isCompute_) {
    dispatch(input, true);
  } else {
    input[kDrawKey] = {kAllButOneHelp};
  }
}

/// Steps are powers of two, from far less than a texel to the whole picture. Some quads lie across
/// a threshold, so that their fragments part.
void Crowds::addGradients(Input& input, const Port& port) {
  const auto isSmooth = [&](Interpreter& side, std::uint32_t word) {
    const Interface& interface = side.interfaceFor(input);
    const std::string subject = subjectOf(port, word);
    return !interface.contracts.contains(subject) ||
           (interface.says(subject, "float32") && !interface.says(subject, "Flat") &&
            !interface.says(subject, "PerVertexKHR"));
  };
  const bool straddles = !thresholds_.empty() && below(3) == 0;
  const int least = below(3) == 0 ? -12 : -4;
  for (const char* prefix : {kAcrossPrefix, kDownPrefix}) {
    std::vector<std::uint32_t> steps(port.words);
    for (std::uint32_t word = 0; word < port.words; ++word) {
      const bool isUsed =
          trial_.before().interfaceFor(input).contracts.contains(subjectOf(port, word));
      if (!isUsed || !isSmooth(trial_.before(), word) || !isSmooth(trial_.after(), word)) continue;
      const double sign = below(2) == 0 ? 1 : -1;
      steps[word] = floatWord(std::ldexp(sign, least + static_cast<int>(below(6))));
      if (straddles) input.at(port.key).at(word) = thresholds_[below(thresholds_.size())];
    }
    if (std::ranges::any_of(steps, std::identity())) input[prefix + port.key] = std::move(steps);
  }
}

void Crowds::draw(Input& input, InputSource& source) {
  const auto helpers = [this]() -> std::uint32_t {
    return !isFragment_ ? 0 : made_ % 3 == 2 ? kAllButOneHelp : made_ % 3 == 1 ? below(15) : 0;
  };
  input[kDrawKey] = {helpers()};
  input[kSubgroupSizeKey] = {kSubgroupSizes.at(made_ % kSubgroupSizes.size())};
  const auto isPerSample = [&](Interpreter& side) {
    return side.interfaceFor(input).contracts.at(ir::outside::kShadingSubject) ==
           ir::outside::kPerSample;
  };
  // Without sample shading, a device may still shade each sample.
  if (isPerSample(trial_.before()) && made_ % 2 == 1) input[kSamplesKey] = {4};

  Input next;
  if (!isFragment_ || made_ % 2 == 1) {
    input[kDrawKey].push_back(helpers());
    source.next(next, below(2) == 0);
  }
  for (const Port& port : std::vector(trial_.before().interfaceFor(input).ports)) {
    if (!port.key.starts_with("in.")) continue;
    if (next.contains(port.key)) input[kNextPrefix + port.key] = next[port.key];
    if (isFragment_) addGradients(input, port);
  }
}

void Crowds::gather(Input& input, InputSource& source) {
  if (isCompute_) {
    dispatch(input, false);
  } else {
    draw(input, source);
  }
  ++made_;
}

void Crowds::choosePictures(Input& input) {
  const std::uint32_t size =
      std::array{0U, kSmallPictures, kLargePictures, kLargePictures}.at(below(4));
  const std::uint32_t range = hasSampledFormat_ || below(3) == 0 ? 0 : kWidePictures;
  input[kPicturesKey] = {8 * below(64) + size + range};
}

void Crowds::vary(Input& input, InputSource& source) {
  const bool aliases = !aliased_.empty() && (!haveRivals_ || below(2) == 0);
  const bool reinterpolates = !reinterpolated_.empty() && (!haveRivals_ || below(2) == 0);
  if (areNeeded(input) || (haveRivals_ && !reinterpolates && (!aliases || below(2) == 0)))
    gather(input, source);
  if (hasImages_ && below(3) != 0) choosePictures(input);
  if (aliases) {
    std::vector<std::uint32_t>& bindings = input[kAliasKey] = aliased_;
    if (bindings.size() > 2 && below(2) == 0)
      bindings.erase(bindings.begin() + below(bindings.size()));
  }
  if (reinterpolates) {
    const auto& [key, word] = reinterpolated_[below(reinterpolated_.size())];
    std::uint32_t& bits = (input[kAfterPrefix + key] = input[key]).at(word);
    bits = floatWord(ir::floatFromBits(bits, 32) + 0.5);
  }
  trial_.fit(input);
}

bool Crowds::placeAliases(Input& input, const Observation& before) {
  const auto& touched = before.memory.touched();
  if (!input.contains(kAliasKey) || input.contains(kAliasAddressKey) || touched.empty())
    return false;
  // As aligned as any device may ask a buffer to be.
  const std::uint64_t address =
      std::next(touched.begin(), below(touched.size()))->first & ~std::uint64_t{0xFF};
  input[kAliasAddressKey] = {static_cast<std::uint32_t>(address),
                             static_cast<std::uint32_t>(address >> 32U)};
  return true;
}

} // namespace passproof::oracle
