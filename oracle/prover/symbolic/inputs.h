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
  /// Whether it is an array of descriptors whose elements may be one buffer.
  [[nodiscard]] bool overlapsItself(std::uint32_t port) const {
    return ports_[port].isAliased && ports_[port].isArray;
  }
  /// Whether either program runs other shaders, after which a subgroup may have other members.
  [[nodiscard]] bool handsOver() const { return handsOver_; }
  /// Whether some pointer of `after` promises that no other reaches its memory.
  [[nodiscard]] bool afterRestricts() const { return afterRestricts_; }
  /// The port whose bits say which bytes of this one have been written since the last barrier. One
  /// that only `after` writes could race with another invocation.
  [[nodiscard]] std::optional<std::uint32_t> footprintOf(std::uint32_t port) const {
    return ports_[port].footprint;
  }
  [[nodiscard]] bool isFootprint(std::uint32_t port) const { return ports_[port].isFootprint; }
  /// The words of a buffer's sized part, which an input need not have all of. Else 0.
  [[nodiscard]] std::uint32_t optionalWords(std::uint32_t port) const {
    return ports_[port].kind == Port::Kind::Buffer && ports_[port].key != "push"
               ? ports_[port].words
               : 0;
  }
  /// Whether a term is surely the same in all invocations.
  [[nodiscard]] bool isUniform(Term term) const;
  /// A variable that stands for any index at which other invocations look.
  [[nodiscard]] Term observedIndex() const { return observedIndex_; }

  /// A buffer's length in words. It exceeds the least length by under 4 GiB.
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
    bool isArray = false;
    std::optional<std::uint32_t> footprint;
    bool isFootprint = false;
  };

  void addPorts(Side side, const Interface& interface);
  void addWorkgroupPorts(const std::array<Interface, 2>& interfaces,
                         std::span<const ir::Inst* const> entries, std::span<Statics> statics);
  void surveyOutside(Side side, const ir::Module& module, const Interface& interface);
  void settleAliases(const Interface& after);
  void addFootprints();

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
  /// Whether an address or an image may be the same memory as a buffer that is `aliased`.
  bool aliasesOutside_ = false;
  bool handsOver_ = false;
  bool afterRestricts_ = false;
  std::uint32_t firstLocalPort_ = 0;
  std::uint64_t nextNumber_ = 0;
  Term observedIndex_ = kNoTerm;
};

} // namespace passproof::oracle::prover
