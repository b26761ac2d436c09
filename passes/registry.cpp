#include "passproof/passes/registry.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "passproof/ir/text.h"
#include "passproof/passes/forms.h"

namespace passproof::passes {

#define PASS(function, name, needs, gives, help) Changed function(ir::Module& module);
#include "passproof/passes/passes.def"
#undef PASS

namespace {

constexpr std::array kPasses = {
#define PASS(function, name, needs, gives, help) Pass{name, help, function, needs, gives},
#include "passproof/passes/passes.def"
#undef PASS
};

/// Appends `pass`, after whatever it takes to meet its needs. `forms` are those reached so far.
void schedule(const Pass& pass, unsigned& forms, std::vector<std::string>& order) {
  for (const Pass& provider : kPasses) {
    if ((provider.gives & pass.needs & ~forms) != 0) schedule(provider, forms, order);
  }
  order.emplace_back(pass.name);
  forms |= pass.gives;
}

} // namespace

std::span<const Pass> allPasses() {
  return kPasses;
}

const Pass* findPass(std::string_view name) {
  const auto* found = std::ranges::find(kPasses, name, &Pass::name);
  return found == kPasses.end() ? nullptr : found;
}

std::span<const Pipeline> allPipelines() {
  // clang-format off
  static const std::vector<Pipeline> pipelines = {
      {"optimize", "Specialise, inline and simplify",
       {"dedupe-generic-children", "specialize", "dce", "inline", "eliminate-address-insts", "ssa",
        "sccp", "simplify-cfg", "unroll", "sccp", "simplify-cfg", "peephole", "remove-redundancy",
        "dce"}},
      {"lower", "Remove most of what SPIR-V cannot say",
       {"specialize", "lower-existentials", "lower-associated-lookups", "lower-dispatch",
        "lower-payloads", "dce", "array-params", "array-returns", "dce", "eliminate-address-insts",
        "eliminate-multilevel-break"}},
  };
  // clang-format on
  return pipelines;
}

std::vector<std::string> expandPipelines(const std::vector<std::string>& names) {
  std::vector<std::string> expanded;
  const std::span<const Pipeline> pipelines = allPipelines();
  for (const std::string& name : names) {
    const auto pipeline = std::ranges::find(pipelines, name, &Pipeline::name);
    if (pipeline != pipelines.end()) {
      expanded.insert(expanded.end(), pipeline->passes.begin(), pipeline->passes.end());
    } else if (findPass(name) != nullptr) {
      expanded.push_back(name);
    } else {
      throw ir::Error(
          fmt::format("no built-in pass or pipeline is named '{}'; see `opt --list`", name));
    }
  }
  return expanded;
}

std::vector<std::string> randomPipeline(const std::function<std::uint32_t(std::uint32_t)>& below) {
  // Long orders are cheap: a step that changes nothing is not checked, and lowering is paid for
  // once.
  constexpr std::uint32_t kFewestDraws = 4;
  constexpr std::uint32_t kMoreDraws = 24;
  std::vector<std::string> order;
  unsigned forms = AnyForm;
  for (std::uint32_t draws = kFewestDraws + below(kMoreDraws); draws > 0; --draws) {
    schedule(kPasses.at(below(kPasses.size())), forms, order);
  }
  return order;
}

Changed runPass(const Pass& pass, ir::Module& module) {
  for (const Pass& provider : kPasses) {
    if (const ir::Inst* obstacle = findObstacle(module, provider.gives & pass.needs)) {
      throw ir::Error(fmt::format("{} needs {} to run first, because of {}", pass.name,
                                  provider.name, ir::describe(*obstacle)),
                      obstacle->position());
    }
  }
  const Changed changed = pass.run(module);
  // Left to the next pass, this would read as a mistake in the pipeline.
  const bool passGaveItsForm = findObstacle(module, pass.gives) == nullptr;
  PASSPROOF_ASSERT(passGaveItsForm);
  return changed;
}

} // namespace passproof::passes
