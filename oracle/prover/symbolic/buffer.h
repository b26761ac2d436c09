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
    /// `kNoTerm` for a write of every word. Those are an unknown function of `history`, if that is
    /// set; else `word`, if that is; else their parts come from the free arrays from `source` on.
    Term index = kNoTerm;
    Scalar word;
    std::uint64_t source = 0;
    Term history = kNoTerm;

    bool operator==(const Write&) const = default;
  };

  std::uint64_t array = 0;
  std::vector<Write> writes;

  bool operator==(const Buffer&) const = default;

  /// `size` bits at a place, for the inputs where `path` holds.
  [[nodiscard]] Scalar load(Graph& graph, Term path, const Location& at, unsigned size) const;
  void store(Graph& graph, Term path, const Location& at, Scalar value);
  /// Where `path` holds, makes every word an unknown function of `history`.
  void forget(Term path, Term history) {
    if (path == kTrue) writes.clear();
    writes.push_back({.guard = path, .source = array, .history = history});
  }
  /// The word at an index that is free. A diagram would have to relate all the writes' atoms.
  [[nodiscard]] Scalar anyWord(Graph& graph, Term care, Term index) const;
};

/// Words of two buffers, pair by pair, that stand for all of their contents where `care` holds.
/// `anyIndex` is a variable of 32 bits that nothing else uses.
std::vector<std::pair<Scalar, Scalar>> wordsToCompare(Graph& graph, Term care, const Buffer& left,
                                                      const Buffer& right, Term anyIndex);

} // namespace passproof::oracle::prover
