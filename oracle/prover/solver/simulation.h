#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "passproof/oracle/prover/solver/model.h"
#include "passproof/oracle/prover/terms/graph.h"

namespace passproof::oracle::prover {

inline constexpr unsigned kLaneCount = 64;
using Lanes = std::array<std::uint64_t, kLaneCount>;

enum class Instructions : std::uint8_t { Best, Portable };

/// `compute` in every lane. `Best` is AVX2 where the processor has it.
void computeLanes(Kind kind, Shape shape, const Lanes& a, const Lanes& b, const Lanes& c,
                  Lanes& result, Instructions instructions = Instructions::Best);

/// The values of terms on many inputs at once, one in each lane. The inputs favour boundary values,
/// and depend only on the seed and the hints.
class Simulation {
public:
  /// `hints` are more values to favour.
  explicit Simulation(const Graph& graph, std::uint64_t seed = 0,
                      std::vector<std::uint64_t> hints = {});

  /// Gives a variable these values. It must come before any use.
  void set(Term variable, const Lanes& values);
  /// The result lasts until the next call.
  const Lanes& valuesOf(Term term);
  /// Equal for terms that have one width and agree in every lane.
  std::uint64_t signatureOf(Term term);
  /// The lanes in which a condition holds, as bits.
  std::uint64_t lanesWhere(Term condition);
  /// One lane's input, as far as `roots` depend on it.
  Model modelOf(unsigned lane, std::span<const Term> roots);

private:
  struct Row {
    Lanes values{};
    std::uint64_t signature = 0;
  };
  Row& rowOf(Term term);
  Row& addRow(Term term);
  void evaluate(Term term);
  [[nodiscard]] std::uint64_t pick(std::uint64_t source, unsigned lane, unsigned width) const;

  const Graph& graph_;
  std::uint64_t seed_;
  std::vector<std::uint64_t> hints_;
  /// By term, its place in `rows_`. The first row is zeros, for absent operands.
  std::vector<std::uint32_t> places_;
  std::vector<Row> rows_;
};

} // namespace passproof::oracle::prover
