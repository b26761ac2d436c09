#pragma once

#include <vector>

#include "passproof/oracle/prover/symbolic/path.h"

namespace passproof::oracle::prover {

/// A proof takes shared memory to hold still between barriers. That is true of the words that
/// `before` accesses, since it has no race. `after` may read another word once, as that could hold
/// anything anyway. If it reads one twice, a write of another invocation may come between.
class Rereads {
public:
  /// Without `hasRivals`, nothing is noted.
  Rereads(Graph& graph, Side side, Path& path, Trace& trace, Accessed& accessed, bool hasRivals)
      : graph_(graph), side_(side), path_(path), reads_(trace.furtherReads), accessed_(accessed),
        hasRivals_(hasRivals) {}

  /// `bits` is what the place holds, and so stands for the place and the time.
  void noteRead(SharedRead read, Term bits);
  void noteWrite(Term guard, Term bits);

private:
  Term repeats(const SharedRead& read);

  Graph& graph_;
  Side side_;
  Path& path_;
  std::vector<SharedRead>& reads_;
  Accessed& accessed_;
  bool hasRivals_;
};

} // namespace passproof::oracle::prover
