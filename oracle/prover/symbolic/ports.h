#pragma once

#include <cstdint>
#include <vector>

#include "passproof/oracle/prover/symbolic/history.h"
#include "passproof/oracle/prover/symbolic/path.h"
#include "passproof/oracle/prover/symbolic/rereads.h"

namespace passproof::oracle::prover {

/// The memory that is kept as words, by port: buffers, workgroup memory and large local arrays.
class Ports {
public:
  Ports(Graph& graph, const Inputs& inputs, Side side, Path& path, History& history,
        Rereads& rereads, std::vector<Buffer>& buffers)
      : graph_(graph), inputs_(inputs), side_(side), path_(path), history_(history),
        rereads_(rereads), buffers_(buffers) {}

  /// A whole value of a plain type, on the current path.
  Value load(const Target& target, const Type& type, const ir::Inst& access);
  void store(const Target& target, const Type& type, const Value& value, const ir::Inst& access);

  /// One scalar in its stored form, where `path` holds.
  Scalar loadScalar(Term path, const Location& at, unsigned size);
  void storeScalar(Term path, const Location& at, Scalar value);
  /// Notes how long a buffer must be for an access of this many bytes.
  void reach(const Target& target, std::uint64_t bytes);
  /// Where `path` holds, makes each port that is `aliased` an unknown function of `record`.
  void forgetAliased(Term path, Term record, std::optional<std::uint32_t> spared = {});
  /// Notes a hazard on `path` if this side may only read the port.
  void checkWritable(Term path, std::uint32_t port);

  /// For a new variable, on the current path.
  void makeUndefined(std::uint32_t port);
  void initialise(const Location& start, const Type& type, const Value& value);

  /// What other invocations see at a barrier.
  Value observedWords(Term path);
  /// Where `path` holds, makes all that they may write an unknown function of `record`.
  void forgetShared(Term path, Term record);

private:
  Term volatileBits(Term path, const Location& at, Term bits, unsigned size);

  Graph& graph_;
  const Inputs& inputs_;
  Side side_;
  Path& path_;
  History& history_;
  Rereads& rereads_;
  std::vector<Buffer>& buffers_;
};

} // namespace passproof::oracle::prover
