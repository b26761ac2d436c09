#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "passproof/oracle/prover/solver/model.h"
#include "passproof/oracle/prover/symbolic/value.h"
#include "passproof/oracle/statics/interface.h"

namespace passproof::oracle::prover {

/// The inputs of a pair of programs as terms, and the way back from a model to words.
/// A port's number is also that of the free array which holds its words. Workgroup variables have
/// ports too, since they are memory of the same kind as buffers.
class Inputs {
public:
  /// Takes the entry of `before`, and that of `after`.
  Inputs(Graph& graph, std::span<const ir::Inst* const> entries);

  [[nodiscard]] std::uint32_t portCount() const {
    return static_cast<std::uint32_t>(ports_.size());
  }
  [[nodiscard]] std::optional<std::uint32_t> findPort(const std::string& key) const;
  [[nodiscard]] std::uint32_t portOf(const std::string& key) const;
  /// The port of a workgroup variable, unless it holds more than numbers.
  [[nodiscard]] std::optional<std::uint32_t> workgroupPortOf(const ir::Inst& global) const;
  /// A side's stage outputs.
  [[nodiscard]] const std::vector<const ir::Inst*>& outputsOf(Side side) const {
    return outputs_.at(static_cast<std::size_t>(side));
  }

  /// One of a few more such ports, for large local arrays.
  [[nodiscard]] std::optional<std::uint32_t> localPort(std::uint32_t number) const {
    const std::uint32_t port = firstLocalPort_ + number;
    return port < portCount() ? std::optional(port) : std::nullopt;
  }

  /// Whether it is neither an input nor an output.
  [[nodiscard]] bool isInternal(std::uint32_t port) const {
    return ports_[port].kind == Port::Kind::Shared;
  }
  /// Whether other invocations may write it, and whether they may see what this one wrote.
  [[nodiscard]] bool isShared(std::uint32_t port) const {
    return port < firstLocalPort_ &&
           (mayWrite(Side::Before, port) || mayWrite(Side::After, port) || isAliased(port));
  }
  [[nodiscard]] bool isObserved(std::uint32_t port) const { return ports_[port].isObserved; }
  [[nodiscard]] bool mayWrite(Side side, std::uint32_t port) const {
    return ports_[port].writable.at(static_cast<std::size_t>(side));
  }
  /// Whether it may be the same memory as another port.
  [[nodiscard]] bool isAliased(std::uint32_t port) const { return ports_[port].isAliased; }
  /// A variable that stands for any index at which other invocations look.
  [[nodiscard]] Term observedIndex() const { return observedIndex_; }

  /// A buffer's length in words. It exceeds the least length by under 2 GiB.
  Term lengthOf(std::uint32_t port);
  /// Whether the input sets a specialisation constant, rather than leaving its default.
  Term isGiven(std::uint32_t port);
  /// The value of a port that is no buffer.
  Value valueOf(std::uint32_t port, const Type& type);

  /// A variable, or a free array for each part of a `Scalar`, that nothing else uses.
  Term freshVariable(unsigned width) { return graph_.variable(width, nextNumber_++); }
  std::uint64_t freshArrays() { return (nextNumber_ += kScalarParts.size()) - kScalarParts.size(); }

  /// For each buffer, the variable that says how much longer it is than it has to be.
  std::vector<Term> spareWords();
  /// Holds if no buffer has more spare words than this.
  Term lengthsWithin(std::uint32_t words);
  /// Buffers are cut to `mostWords`, and what the model leaves open is zero.
  [[nodiscard]] Input inputOf(const Model& model, std::uint32_t mostWords) const;

private:
  struct Entry {
    std::string key;
    Port::Kind kind;
    std::uint32_t words = 0;
    /// By side.
    std::array<bool, 2> writable{};
    bool isObserved = false;
    bool isAliased = false;
  };

  void addPorts(Side side, const Interface& interface);
  void addWorkgroupPorts(const std::array<Interface, 2>& interfaces,
                         std::span<const ir::Inst* const> entries, std::span<Statics> statics);
  void settleAliases(const Interface& after);

  // invocation_ids.cpp
  Term freeId(std::string_view name, std::uint32_t axis);
  Term localId(std::uint32_t axis);
  Term relatedId(const std::string& key, std::uint32_t axis);

  Graph& graph_;
  std::vector<Entry> ports_;
  std::unordered_map<const ir::Inst*, std::uint32_t> workgroupPorts_;
  std::array<std::vector<const ir::Inst*>, 2> outputs_;
  /// If it is known.
  std::optional<std::array<std::uint32_t, 3>> workgroupSize_;
  std::uint32_t firstLocalPort_ = 0;
  std::uint64_t nextNumber_ = 0;
  Term observedIndex_ = kNoTerm;
};

} // namespace passproof::oracle::prover
