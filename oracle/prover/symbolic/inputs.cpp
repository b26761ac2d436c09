#include "passproof/oracle/prover/symbolic/inputs.h"

#include <algorithm>

#include "passproof/ir/outside/contracts.h"
#include "passproof/ir/outside/operation.h"
#include "passproof/ir/types.h"
#include "passproof/oracle/prover/terms/functions.h"
#include "passproof/oracle/prover/terms/give_up.h"
#include "passproof/oracle/statics/reads.h"

namespace passproof::oracle::prover {
namespace {

/// Of the variable that a length exceeds its least value by.
constexpr unsigned kSpareWidth = 30;
constexpr std::size_t kLocalPorts = 4;

/// For types that hold the same scalars.
bool lieAlike(const Type& left, const Type& right) {
  if (left.stride != right.stride) return false;
  if (left.element != nullptr) return lieAlike(*left.element, *right.element);
  return std::ranges::equal(left.fields, right.fields, [](const Field& a, const Field& b) {
    return a.offset == b.offset && a.matrix == b.matrix && lieAlike(*a.type, *b.type);
  });
}

} // namespace

Inputs::Inputs(Graph& graph, std::span<const ir::Inst* const> entries) : graph_(graph) {
  std::array statics = {Statics(entries[0]->module()), Statics(entries[1]->module())};
  const std::array interfaces = {interfaceOf(*entries[0], statics[0]),
                                 interfaceOf(*entries[1], statics[1])};
  if (entries[0]->decoration(ir::Op::EntryPoint) != nullptr && statics[0].specsRead().empty()) {
    workgroupSize_ = interfaces[0].workgroupSize;
  }
  addPorts(Side::Before, interfaces[0]);
  addPorts(Side::After, interfaces[1]);
  surveyOutside(Side::Before, entries[0]->module(), interfaces[0]);
  surveyOutside(Side::After, entries[1]->module(), interfaces[1]);
  settleAliases(interfaces[1]);
  addWorkgroupPorts(interfaces, entries, statics);
  if (entries[0]->decoration(ir::Op::EntryPoint) != nullptr) addFootprints();
  firstLocalPort_ = portCount();
  ports_.insert(ports_.end(), kLocalPorts, {.kind = Port::Kind::Shared, .writable = {true, true}});
  nextNumber_ = ports_.size();
  observedIndex_ = freshVariable(32);
}

void Inputs::addPorts(Side side, const Interface& interface) {
  for (const Port& port : interface.ports) {
    auto known = std::ranges::find(ports_, port.key, &Entry::key);
    if (known == ports_.end()) known = ports_.insert(known, {port.key, port.kind});
    known->words = std::max(known->words, port.words);
    known->writable.at(static_cast<std::size_t>(side)) = port.writable;
    known->isObserved |= port.writable;
    known->isAliased |= port.isAliased;
    known->isArray |= interface.says(port.key, "array");
  }
  for (const Port& output : interface.outputs) {
    outputs_.at(static_cast<std::size_t>(side)).push_back(output.values.front());
  }
}

void Inputs::surveyOutside(Side side, const ir::Module& module, const Interface& interface) {
  for (const auto& [subject, text] : interface.contracts) {
    aliasesOutside_ = aliasesOutside_ || ir::outside::hasWord(text, "Aliased");
  }
  for (const ir::Inst* name : module.root()->hoisted()) {
    if (!name->is(ir::Op::String) || name->uses().empty()) continue;
    const ir::Inst& user = *(*name->uses().begin())->user();
    if (!user.is(ir::Op::Observe) && !user.is(ir::Op::Effect)) continue;
    const ir::outside::Operation operation = ir::outside::parse(name->name()).operation;
    const auto* access = std::get_if<ir::outside::Addressed>(&operation);
    aliasesOutside_ = aliasesOutside_ || access != nullptr ||
                      std::holds_alternative<ir::outside::Alter>(operation);
    handsOver_ = handsOver_ || std::holds_alternative<ir::outside::Handover>(operation);
    afterRestricts_ =
        afterRestricts_ || (side == Side::After && access != nullptr && access->isRestricted);
  }
}

void Inputs::addFootprints() {
  for (std::uint32_t port = 0, count = portCount(); port < count; ++port) {
    if (!mayWrite(Side::After, port) && !mayWrite(Side::Before, port)) continue;
    ports_[port].footprint = portCount();
    ports_.push_back({.kind = Port::Kind::Shared,
                      .writable = {true, true},
                      .isObserved = true,
                      .isFootprint = true});
  }
}

bool Inputs::isUniform(Term term) const {
  if (graph_.is(term, Kind::Const)) return true;
  return std::ranges::all_of(graph_.cone(std::array{term}), [this](Term part) {
    const Node& node = graph_[part];
    if (node.kind == Kind::Apply)
      return Function::fromPayload(node.payload).role == Function::Role::Float;
    if (node.kind != Kind::Read && node.kind != Kind::Variable) return true;
    if (node.payload >= portCount()) return false;
    const Port::Kind kind = ports_[node.payload].kind;
    return kind == Port::Kind::Spec ||
           (kind == Port::Kind::Buffer && !isShared(static_cast<std::uint32_t>(node.payload)));
  });
}

void Inputs::settleAliases(const Interface& after) {
  if (std::ranges::count(ports_, true, &Entry::isAliased) < 2 && !aliasesOutside_) {
    for (Entry& port : ports_) port.isAliased &= port.isArray;
  }
  for (const Port& port : after.ports) {
    if (isAliased(portOf(port.key)) && !port.isAliased &&
        std::ranges::any_of(port.values, &ir::Inst::isUsed)) {
      throw GiveUp(Reason::AliasedBuffers,
                   "buffer " + port.key + " is no longer marked as aliased");
    }
  }
}

void Inputs::addWorkgroupPorts(const std::array<Interface, 2>& interfaces,
                               std::span<const ir::Inst* const> entries,
                               std::span<Statics> statics) {
  const auto add = [&](bool isObserved) {
    ports_.push_back(
        {.kind = Port::Kind::Shared, .writable = {true, true}, .isObserved = isObserved});
    return portCount() - 1;
  };
  for (const SharedPair& pair : matchShared(interfaces[0], interfaces[1])) {
    const Port& left = interfaces[0].shared[pair.before];
    const Port& right = interfaces[1].shared[pair.after];
    if (!lieAlike(*left.type, *right.type)) continue;
    workgroupPorts_[left.values.front()] =
        add(mayBeRead(*left.values.front()) && mayBeRead(*right.values.front()));
    workgroupPorts_[right.values.front()] = portCount() - 1;
  }
  for (std::size_t side = 0; side < entries.size(); ++side) {
    for (const ir::Inst* global : entries[side]->module().root()->children()) {
      if (!global->is(ir::Op::Global) || workgroupPorts_.contains(global) ||
          ir::spaceOf(global->storedType()) != ir::Space::Workgroup) {
        continue;
      }
      const Type* pointer = statics[side].typeOfValue(*global, nullptr);
      if (pointer != nullptr && pointer->element->isPlain) workgroupPorts_[global] = add(false);
    }
  }
}

std::optional<std::uint32_t> Inputs::workgroupPortOf(const ir::Inst& global) const {
  const auto found = workgroupPorts_.find(&global);
  return found != workgroupPorts_.end() ? std::optional(found->second) : std::nullopt;
}

std::optional<std::uint32_t> Inputs::findPort(const std::string& key) const {
  const auto found = std::ranges::find(ports_, key, &Entry::key);
  if (found == ports_.end() || key.empty()) return std::nullopt;
  return static_cast<std::uint32_t>(found - ports_.begin());
}

std::uint32_t Inputs::portOf(const std::string& key) const {
  const auto port = findPort(key);
  if (!port) throw GiveUp(Reason::Unsupported, "an input that has no binding");
  return *port;
}

Term Inputs::lengthOf(std::uint32_t port) {
  const Term spare = graph_.resize(graph_.variable(kSpareWidth, port), 32);
  return graph_.binaryWith(Kind::Add, spare, ports_[port].words);
}

Term Inputs::isGiven(std::uint32_t port) {
  return graph_.variable(1, port);
}

Value Inputs::valueOf(std::uint32_t port, const Type& type) {
  if (!type.isPlain) throw GiveUp(Reason::Unsupported, ports_[port].key + " has no fixed length");
  std::uint32_t index = 0;
  const auto nextWord = [&] {
    const Term related = relatedId(ports_[port].key, index);
    const Term free = graph_.read(port, graph_.constant(32, index++));
    return related != kNoTerm ? related : free;
  };
  Value value;
  for (const Leaf& leaf : naturalLeaves(type)) {
    Term bits = nextWord();
    if (leaf.type->width == 64) bits = graph_.concat(bits, nextWord());
    bits = leaf.type->width == 1 ? graph_.nonZero(bits) : graph_.resize(bits, leaf.type->width);
    value.push_back(definedScalar(graph_, bits));
  }
  return value;
}

std::vector<Term> Inputs::spareWords() {
  std::vector<Term> variables;
  for (std::uint32_t port = 0; port < portCount(); ++port) {
    if (ports_[port].kind == Port::Kind::Buffer) {
      variables.push_back(graph_.variable(kSpareWidth, port));
    }
  }
  return variables;
}

Term Inputs::lengthsWithin(std::uint32_t words) {
  Term within = kTrue;
  for (const Term spare : spareWords()) {
    within = graph_.both(within, graph_.binaryWith(Kind::ULt, spare, words + 1));
  }
  return within;
}

Input Inputs::inputOf(const Model& model, std::uint32_t mostWords) const {
  Input input;
  for (std::uint32_t port = 0; port < portCount(); ++port) {
    const Entry& entry = ports_[port];
    const auto variable = model.variables.find(port);
    const std::uint64_t setting = variable != model.variables.end() ? variable->second : 0;
    if (isInternal(port) || (entry.kind == Port::Kind::Spec && setting == 0)) continue;
    std::vector<std::uint32_t>& words = input[entry.key];
    const std::uint64_t spare = entry.kind == Port::Kind::Buffer ? setting : 0;
    words.resize(entry.words + std::min<std::uint64_t>(spare, mostWords));
    for (const auto& [place, word] : model.words) {
      if (place.first == port && place.second < words.size()) words[place.second] = word;
    }
  }
  return input;
}

} // namespace passproof::oracle::prover
