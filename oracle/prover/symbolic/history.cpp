#include "passproof/oracle/prover/symbolic/history.h"

#include <array>

namespace passproof::oracle::prover {

Term History::addEffect(Term path, const std::string& name, std::span<const Term> place,
                        const Value& values) {
  Term record = outside_.extend(recordOn(path), name, place);
  for (const Scalar& value : values) {
    record = outside_.extend(side_, record, narrowed(graph_, path, value));
  }
  effects_ = graph_.choose(path, record, effects_);
  return record;
}

Term History::addAccess(Term path, const std::string& name, const Location& at,
                        const Value& values) {
  const Term offset = graph_.binary(Kind::Add, graph_.binaryWith(Kind::Mul, at.word, 4), at.byte);
  return addEffect(path, name, std::array{graph_.constant(32, at.object), offset}, values);
}

} // namespace passproof::oracle::prover
