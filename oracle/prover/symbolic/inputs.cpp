#include "passproof/oracle/prover/symbolic/inputs.h"

#include <algorithm>

#include "passproof/oracle/prover/terms/give_up.h"

namespace passproof::oracle::prover {
namespace {

/// Of the variable that a length exceeds its least value by.
constexpr unsigned kSpareWidth = 29;

} // namespace

Inputs::Inputs(Graph& graph, std::span<const ir::Inst* const> entries) : graph_(graph) {
  for (const ir::Inst* entry : entries) {
    Statics statics(entry->module());
    for (const Port& port : interfaceOf(*entry, statics).ports) {
      const auto known = std::ranges::find(ports_, port.key, &Entry::key);
      if (known == ports_.end()) {
        ports_.push_back({port.key, port.kind, port.words});
      } else {
        known->words = std::max(known->words, port.words);
      }
    }
  }
  nextNumber_ = ports_.size();
}

std::uint32_t Inputs::portOf(const std::string& key) const {
  const auto found = std::ranges::find(ports_, key, &Entry::key);
  if (found == ports_.end()) throw GiveUp("unsupported", "an input that has no binding");
  return static_cast<std::uint32_t>(found - ports_.begin());
}

Term Inputs::lengthOf(std::uint32_t port) {
  const Term spare = graph_.resize(graph_.variable(kSpareWidth, port), 32);
  return graph_.binaryWith(Kind::Add, spare, ports_[port].words);
}

Term Inputs::isGiven(std::uint32_t port) {
  return graph_.variable(1, port);
}

Value Inputs::valueOf(std::uint32_t port, const Type& type) {
  if (!type.isPlain) throw GiveUp("unsupported", ports_[port].key + " has no fixed length");
  std::uint32_t index = 0;
  const auto nextWord = [&] { return graph_.read(port, graph_.constant(32, index++)); };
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
    if (entry.kind == Port::Kind::Spec && setting == 0) continue;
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
