#include "passproof/oracle/interpreter/program.h"

#include <algorithm>
#include <utility>

#include "passproof/oracle/interpreter/translator.h"

namespace passproof::oracle {
namespace {

Statics& withSpecValues(Statics& statics, const SpecValues& values) {
  statics.setSpecValues(values);
  return statics;
}

} // namespace

Program::Program(const ir::Inst& entry, SpecValues values, std::span<const ir::Inst* const> probes)
    : specValues_(std::move(values)), statics_(entry.module()),
      interface_(interfaceOf(entry, withSpecValues(statics_, specValues_))),
      translator_(std::make_unique<Translator>(entry, statics_, interface_, code_)),
      rooms_(code_.inputs.size()) {
  for (const ir::Inst* probe : probes) code_.probes.emplace(probe, lowHalf(code_.probes.size()));
}

Program::~Program() = default;

bool Program::adopt(const SpecValues& values) {
  if (values == specValues_) return true;
  const bool suits = std::ranges::all_of(statics_.specsRead(), [&](std::uint32_t id) {
    if (!values.contains(id)) return !specValues_.contains(id);
    return specValues_.contains(id) && specValues_.at(id) == values.at(id);
  });
  if (!suits) return false;
  statics_.setSpecValues(values);
  specValues_ = values;
  return true;
}

void Program::translateRoutine(std::uint32_t routine) {
  translator_->translateRoutine(routine);
}

std::uint32_t Program::twinOf(std::uint32_t routine) {
  if (code_.routines[routine].twin == 0) {
    const std::uint32_t twin = translator_->makeTwin(routine);
    code_.routines[routine].twin = twin;
  }
  return code_.routines[routine].twin;
}

std::uint32_t Program::translateSite(std::uint32_t site, std::uint64_t key, const Static& value) {
  const std::uint32_t target = translator_->translateSite(site, value);
  code_.sites[site].targets.emplace(key, target);
  return target;
}

std::uint32_t Program::roomFor(std::size_t input, std::uint64_t leaves) {
  CellRange& room = rooms_[input];
  if (leaves > room.count) room = {translator_->allocate(2 * leaves), lowHalf(2 * leaves)};
  return room.at;
}

} // namespace passproof::oracle
