#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "passproof/oracle/prover/symbolic/value.h"

namespace passproof::oracle::prover {

/// A buffer's words: a free array, and the writes since, oldest first.
struct Buffer {
  struct Write {
    Term guard = kTrue;
    /// `kNoTerm` for a write of every word, whose parts come from the free arrays from `source` on.
    Term index = kNoTerm;
    Scalar word;
    std::uint64_t source = 0;

    bool operator==(const Write&) const = default;
  };

  std::uint64_t array = 0;
  std::vector<Write> writes;

  bool operator==(const Buffer&) const = default;

  /// `size` bits at a place, for the inputs where `path` holds.
  [[nodiscard]] Scalar load(Graph& graph, Term path, const Location& at, unsigned size) const;
  void store(Graph& graph, Term path, const Location& at, Scalar value);
};

/// Words of two buffers, pair by pair, that stand for all of their contents where `care` holds.
/// `anyIndex` is a variable of 32 bits that nothing else uses.
std::vector<std::pair<Scalar, Scalar>> wordsToCompare(Graph& graph, Term care, const Buffer& left,
                                                      const Buffer& right, Term anyIndex);

} // namespace passproof::oracle::prover
