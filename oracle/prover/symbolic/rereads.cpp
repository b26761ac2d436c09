#include "passproof/oracle/prover/symbolic/rereads.h"

#include <utility>

namespace passproof::oracle::prover {

void Rereads::noteWrite(Term guard, Term bits) {
  if (!hasRivals_ || side_ != Side::Before) return;
  const Term subject = graph_.resize(bits, 64);
  path_.risk(Hazard::Risk::Changing, subject, guard);
  accessed_.emplace(subject, graph_.both(guard, path_.condition()));
}

void Rereads::noteRead(SharedRead read, Term bits) {
  if (!hasRivals_ || side_ == Side::Before) return noteWrite(read.path, bits);
  const Term subject = graph_.resize(bits, 64);
  if (accessed_.contains({subject, read.path})) return;
  path_.risk(Hazard::Risk::Changing, subject, graph_.both(read.path, repeats(read)));
  reads_.push_back(std::move(read));
}

/// When an earlier read was of the same place, or more often than that.
Term Rereads::repeats(const SharedRead& read) {
  constexpr unsigned kMostCompared = 32;
  graph_.spend(reads_.size() / 16);
  Term any = kFalse;
  unsigned compared = 0;
  for (const SharedRead& earlier : reads_) {
    if (earlier.memory != read.memory || earlier.place.size() != read.place.size()) continue;
    Term same = earlier.path;
    for (std::size_t part = 0; part < read.place.size() && same != kFalse; ++part) {
      const Term one = graph_.resize(earlier.place[part], 64);
      same = graph_.both(same, graph_.binary(Kind::Eq, one, graph_.resize(read.place[part], 64)));
    }
    if (same != kFalse && ++compared > kMostCompared) return kTrue;
    any = graph_.either(any, same);
  }
  return any;
}

} // namespace passproof::oracle::prover
