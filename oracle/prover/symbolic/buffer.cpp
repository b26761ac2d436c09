#include "passproof/oracle/prover/symbolic/buffer.h"

#include <algorithm>
#include <bit>
#include <ranges>
#include <set>

#include "passproof/oracle/prover/terms/functions.h"

namespace passproof::oracle::prover {
namespace {

using Write = Buffer::Write;

bool isFixed(const Graph& graph, const Write& write) {
  return graph.is(write.index, Kind::Const);
}

Term covers(Graph& graph, const Write& write, Term index) {
  return write.index == kNoTerm ? kTrue : graph.binary(Kind::Eq, write.index, index);
}

Scalar wordWritten(Graph& graph, const Write& write, Term index) {
  if (write.word.bits != kNoTerm) return write.word;
  if (write.history != kNoTerm) {
    const Function contents{.role = Function::Role::Unknown,
                            .port = static_cast<std::uint32_t>(write.source)};
    return definedScalar(graph, contents.apply(graph, 32, {write.history, index}));
  }
  return {graph.read(write.source, index), graph.read(write.source + 1, index),
          graph.extract(graph.read(write.source + 2, index), 0, 1), 0,
          graph.extract(graph.read(write.source + 3, index), 0, 1)};
}

Scalar readWord(Graph& graph, const Buffer& buffer, Term path, Term index) {
  graph.spend(buffer.writes.size() / 4);
  std::vector<std::pair<Term, Scalar>> hits;
  for (const Write& write : std::views::reverse(buffer.writes)) {
    const Term hit = graph.assuming(path, graph.both(covers(graph, write, index), write.guard));
    if (hit != kFalse) hits.emplace_back(hit, wordWritten(graph, write, index));
    if (hit == kTrue) break;
  }
  Scalar word = definedScalar(graph, graph.read(buffer.array, index));
  for (const auto& [hit, written] : std::views::reverse(hits)) {
    word = hit == kTrue ? written : chooseScalar(graph, hit, written, word);
  }
  return narrowed(graph, path, word);
}

/// Joins an earlier write to the same word where none between can overlap it, and keeps runs of
/// fixed places sorted, so that the order of independent stores leaves no trace.
void writeWord(Graph& graph, Buffer& buffer, const Write& write) {
  graph.spend(buffer.writes.size() / 4);
  for (Write& old : std::views::reverse(buffer.writes)) {
    if (old.index == write.index) {
      old.word = write.guard == kTrue ? write.word
                                      : chooseScalar(graph, write.guard, write.word, old.word);
      old.guard = graph.either(old.guard, write.guard);
      return;
    }
    if (covers(graph, old, write.index) != kFalse && graph.both(old.guard, write.guard) != kFalse) {
      break;
    }
  }
  auto place = buffer.writes.end();
  while (place != buffer.writes.begin() && isFixed(graph, write) && isFixed(graph, place[-1]) &&
         graph[write.index].payload < graph[place[-1].index].payload) {
    --place;
  }
  buffer.writes.insert(place, write);
}

/// A part of an access that lies within one word.
struct Piece {
  Term index;
  Term shift;
  unsigned size;
};

std::vector<Piece> piecesOf(Graph& graph, const Location& at, unsigned size) {
  const auto alignment = static_cast<unsigned>(std::countr_zero(graph.facts(at.byte).ones | 4U));
  const unsigned pieceSize = std::min(size, 8U << alignment);
  std::vector<Piece> pieces;
  for (unsigned done = 0; done < size; done += pieceSize) {
    const Term byte = graph.binaryWith(Kind::Add, at.byte, done / 8);
    const Term index = graph.binary(Kind::Add, at.word, graph.binaryWith(Kind::LShr, byte, 2));
    const Term shift = graph.binaryWith(Kind::Mul, graph.binaryWith(Kind::And, byte, 3), 8);
    pieces.push_back({index, shift, pieceSize});
  }
  return pieces;
}

Term replaceField(Graph& graph, Term word, Term field, const Piece& piece) {
  const Term mask =
      graph.binary(Kind::Shl, graph.constant(32, ir::lowMask(piece.size)), piece.shift);
  const Term kept = graph.binary(Kind::And, word, graph.invert(mask));
  return graph.binary(Kind::Or, kept,
                      graph.binary(Kind::Shl, graph.resize(field, 32), piece.shift));
}

} // namespace

Scalar Buffer::anyWord(Graph& graph, Term care, Term index) const {
  graph.spend(writes.size() / 4);
  const auto select = [&](unsigned width, Term condition, Term ifTrue, Term ifFalse) {
    return graph.make(
        {Kind::Select, static_cast<std::uint8_t>(width), {condition, ifTrue, ifFalse}});
  };
  Scalar word = definedScalar(graph, graph.read(array, index));
  for (Write write : writes) {
    const Term live = graph.both(care, write.guard);
    if (live == kFalse) continue;
    write.index = graph.assuming(live, write.index);
    const Term covered = covers(graph, write, index);
    const Term hit = select(1, graph.assuming(care, write.guard), covered, kFalse);
    const Scalar written = narrowed(graph, live, wordWritten(graph, write, index));
    word = {select(32, hit, written.bits, word.bits),
            select(32, hit, written.undefined, word.undefined),
            select(1, hit, written.computed, word.computed), 0,
            select(1, hit, written.constrained, word.constrained)};
  }
  return word;
}

Scalar Buffer::load(Graph& graph, Term path, const Location& at, unsigned size) const {
  Scalar value;
  for (const Piece& piece : piecesOf(graph, at, size)) {
    Scalar part = readWord(graph, *this, path, piece.index);
    if (piece.size < 32) {
      part = exposed(graph, part);
      const Scalar shifted{graph.binary(Kind::LShr, part.bits, piece.shift),
                           graph.binary(Kind::LShr, part.undefined, piece.shift), kFalse, 0,
                           part.constrained};
      part = extractScalar(graph, shifted, 0, piece.size);
    }
    value = value.bits == kNoTerm ? part : concatScalars(graph, value, part);
  }
  return value;
}

void Buffer::store(Graph& graph, Term path, const Location& at, Scalar value) {
  unsigned done = 0;
  for (const Piece& piece : piecesOf(graph, at, graph.width(value.bits))) {
    Scalar word = extractScalar(graph, value, done, piece.size);
    if (piece.size < 32) {
      const Scalar old = exposed(graph, readWord(graph, *this, path, piece.index));
      word = exposed(graph, word);
      word = {replaceField(graph, old.bits, word.bits, piece),
              replaceField(graph, old.undefined, word.undefined, piece), kFalse, 0,
              graph.either(old.constrained, word.constrained)};
    }
    writeWord(graph, *this, {.guard = path, .index = piece.index, .word = word});
    done += piece.size;
  }
}

std::vector<std::pair<Scalar, Scalar>> wordsToCompare(Graph& graph, Term care, const Buffer& left,
                                                      const Buffer& right, Term anyIndex) {
  if (left == right) return {};
  std::set<Term> indices;
  for (const Buffer* buffer : {&left, &right}) {
    for (const Write& write : buffer->writes) {
      if (!isFixed(graph, write)) {
        const Scalar first = left.anyWord(graph, care, anyIndex);
        return {{first, right.anyWord(graph, care, anyIndex)}};
      }
      indices.insert(write.index);
    }
  }
  std::vector<std::pair<Scalar, Scalar>> pairs;
  for (const Term index : indices) {
    const Scalar first = readWord(graph, left, care, index);
    pairs.emplace_back(first, readWord(graph, right, care, index));
  }
  return pairs;
}

} // namespace passproof::oracle::prover
