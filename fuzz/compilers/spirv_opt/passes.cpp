#include "passproof/fuzz/compilers/spirv_opt/passes.h"

#include <algorithm>
#include <array>
#include <utility>

namespace passproof::fuzz {
namespace {

struct FuzzablePass {
  std::string_view name;
  /// Roughly by how much there is in it to get wrong.
  unsigned weight;
  Focus focus;
  /// It takes one number out of these, if there is a first.
  std::array<unsigned, 3> arguments = {};
};

constexpr auto kFuzzablePasses = std::to_array<FuzzablePass>({
    {"simplify-instructions", 56, Focus::Folding},
    {"ccp", 10, Focus::Folding},
    {"fold-spec-const-op-composite", 6, Focus::Folding},
    {"strength-reduction", 1, Focus::Folding},
    {"vector-dce", 4, Focus::Folding},
    {"redundancy-elimination", 3, Focus::Memory},
    {"local-redundancy-elimination", 1, Focus::Memory},
    {"unify-const", 1, Focus::Folding},
    {"eliminate-dead-const", 1, Focus::Folding},
    {"loop-unroll", 10, Focus::Loops},
    {"loop-unroll-partial", 6, Focus::Loops, {2, 3, 4}},
    {"loop-peeling", 6, Focus::Loops},
    {"loop-unswitch", 5, Focus::Loops},
    {"loop-invariant-code-motion", 5, Focus::Loops},
    {"loop-fusion", 5, Focus::Loops, {10, 100, 1000}},
    {"loop-fission", 4, Focus::Loops, {1, 2, 5}},
    {"ssa-rewrite", 12, Focus::Control},
    {"merge-return", 6, Focus::Control},
    {"eliminate-dead-branches", 5, Focus::Control},
    {"eliminate-dead-code-aggressive", 8, Focus::Control},
    {"if-conversion", 4, Focus::Control},
    {"inline-entry-points-exhaustive", 5, Focus::Control},
    {"merge-blocks", 4, Focus::Control},
    {"cfg-cleanup", 1, Focus::Control},
    {"code-sink", 3, Focus::Control},
    {"workaround-1209", 1, Focus::Control},
    {"scalar-replacement", 6, Focus::Memory},
    {"copy-propagate-arrays", 5, Focus::Memory},
    {"convert-local-access-chains", 4, Focus::Memory},
    {"eliminate-local-single-block", 4, Focus::Memory},
    {"eliminate-local-single-store", 4, Focus::Memory},
    {"eliminate-dead-inserts", 4, Focus::Memory},
    {"eliminate-dead-members", 4, Focus::Memory},
    {"private-to-local", 4, Focus::Memory},
    {"combine-access-chains", 2, Focus::Memory},
    {"reduce-load-size", 2, Focus::Memory},
    {"eliminate-dead-variables", 1, Focus::Memory},
    {"eliminate-dead-functions", 1, Focus::None},
    {"remove-duplicates", 1, Focus::Memory},
    {"compact-ids", 1, Focus::None},
    {"trim-capabilities", 1, Focus::Folding},
});

/// Most passes see only through SSA values, and within one function.
constexpr std::array<std::string_view, 6> kPreparations = {
    "eliminate-dead-branches", "merge-return", "inline-entry-points-exhaustive",
    "scalar-replacement",      "ssa-rewrite",  "merge-blocks"};

/// Names that are printed or that are old, each with the flag that runs the pass.
constexpr auto kOtherNames = std::to_array<std::pair<std::string_view, std::string_view>>({

    {"convert-to-half-pass", "convert-relaxed-to-half"},
    {"fix-for-funcall-param", "fix-func-call-param"},
    {"interp-fixup", "interpolate-fixup"},
    {"remove-unused-interface-variables-pass", "remove-unused-interface-variables"},
    {"eliminate-local-multi-store", "ssa-rewrite"},
    {"eliminate-insert-extract", "simplify-instructions"},
});

/// The starts of names.
constexpr auto kMeaningChangers = std::to_array<std::string_view>({
    // Values.
    "set-spec-const-default-value",
    // Bindings and layouts.
    "convert-to-sampled-image",
    "descriptor-",
    "legalize-multidim-array",
    "resolve-binding-conflicts",
    "split-combined-image-sampler",
    "struct-packing",
    "switch-descriptorset",
    // Stage inputs and outputs.
    "eliminate-dead-input",
    "eliminate-dead-output",
    "interface-variable-scalar-replacement",
    // Accesses, and their order among invocations.
    "dedupe-interlock-invocation",
    "graphics-robust-access",
    "inst-",
    "modify-maximal-reconvergence",
    "spread-volatile-semantics",
    "upgrade-memory-model",
});

std::string_view currentName(std::string_view name) {
  for (const auto& [other, flag] : kOtherNames) {
    if (name == other) return flag;
  }
  return name;
}

/// Two passes print this one name, so each step that has it is named after the next of their flags.
void nameHalfPasses(Compilation& compilation, const std::vector<std::string>& flags) {
  auto flag = flags.begin();
  const auto rename = [&](std::string& pass) {
    if (pass != "convert-to-half-pass") return;
    flag = std::find_if(flag, flags.end(), [](const std::string& one) {
      return one == "--relax-float-ops" || one == "--convert-relaxed-to-half";
    });
    if (flag != flags.end()) pass = (flag++)->substr(2);
  };
  for (Snapshot& snapshot : compilation.snapshots) rename(snapshot.pass);
  if (compilation.failure) rename(compilation.failure->pass);
}

std::string withArgument(const FuzzablePass& pass, unsigned argument) {
  return std::string(pass.name) + (argument == 0 ? "" : "=" + std::to_string(argument));
}

std::string drawPass(ByteSource& source) {
  unsigned total = 0;
  for (const FuzzablePass& pass : kFuzzablePasses) total += pass.weight;
  const FuzzablePass* pass = kFuzzablePasses.data();
  for (unsigned ticket = source.bits(16) % total; ticket >= pass->weight; ++pass) {
    ticket -= pass->weight;
  }
  return withArgument(*pass, source.pick(pass->arguments));
}

} // namespace

std::string flagForPass(const std::string& pass) {
  if (pass.starts_with('-')) return pass;
  return (pass.starts_with('O') ? "-" : "--") + std::string(currentName(pass));
}

std::string plainPassName(std::string_view pass) {
  return std::string(currentName(pass.substr(0, pass.find('='))));
}

bool changesMeaning(std::string_view pass) {
  return std::ranges::any_of(kMeaningChangers, [name = currentName(pass)](std::string_view start) {
    return name.starts_with(start);
  });
}

void markIntents(Compilation& compilation, const std::vector<std::string>& flags) {
  nameHalfPasses(compilation, flags);
  const auto isGiven = [&](const std::string& flag) {
    return std::ranges::count(flags, flag) != 0;
  };
  for (Snapshot& snapshot : compilation.snapshots) {
    const std::string name = plainPassName(snapshot.pass);
    // Whoever names a pass that does nothing else has asked for variables to go.
    const bool isAskedToDrop =
        changesMeaning(name) ||
        (name == "remove-unused-interface-variables" && isGiven(flagForPass(name)));
    snapshot.keepsInterface = isGiven("--preserve-interface") && !isAskedToDrop;
    if (snapshot.state == Snapshot::State::Unchanged) continue;
    snapshot.changesMeaning = changesMeaning(name);
    snapshot.intent = {.freezesConstants = name == "freeze-spec-const",
                       .relaxesFloats = name == "relax-float-ops"};
  }
}

PassList fuzzablePasses() {
  PassList passes;
  for (const FuzzablePass& pass : kFuzzablePasses) {
    passes.push_back(withArgument(pass, pass.arguments.front()));
  }
  return passes;
}

PassList choosePasses(ByteSource source, const PassList& missing) {
  // A standard pipeline costs as much as five short lists, and an early fault in it hides the rest.
  const std::uint32_t kind = source.below(32);
  if (kind < 4) return {source.pick({"O", "O", "O", "O", "O", "Os", "Os", "legalize-hlsl"})};
  const std::string last = drawPass(source);
  PassList passes;
  if (kind < 11) {
    for (std::uint32_t count = source.between(1, 6); count > 0; --count) {
      passes.push_back(drawPass(source));
    }
  } else if (kind < 18) {
    for (const std::string_view preparation : kPreparations) {
      if (source.percent(preparation == "ssa-rewrite" ? 85 : 45)) passes.emplace_back(preparation);
    }
  }
  passes.push_back(last);
  std::erase_if(passes, [&](const std::string& pass) {
    return std::ranges::count(missing, plainPassName(pass)) != 0;
  });
  return passes.empty() ? PassList{"O"} : passes;
}

Aim aimAt(const PassList& passes) {
  if (passes.empty()) return {};
  const auto* const pass =
      std::ranges::find(kFuzzablePasses, plainPassName(passes.back()), &FuzzablePass::name);
  return {.focus = pass != kFuzzablePasses.end() ? std::optional(pass->focus) : std::nullopt,
          // That pass has nothing else to work on.
          .specConstantOps = passes.back().starts_with("fold-spec-const")};
}

Sample sampleFor(PassList passes, const GeneratorSettings& profile, const Draw& draw) {
  Aim aim = aimAt(passes);
  // A campaign starts a process for each program, and would gain nothing from a smaller one.
  if (draw.choices != nullptr) aim.size = std::min(aim.size, draw.size);
  std::vector<std::uint8_t> bytes;
  Program program = generateSpirv(draw.forProgram(bytes), profile, aim);
  return {.passes = std::move(passes), .program = std::move(program)};
}

} // namespace passproof::fuzz
