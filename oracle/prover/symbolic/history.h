#pragma once

#include <span>
#include <string>

#include "passproof/oracle/prover/symbolic/trace.h"

namespace passproof::oracle::prover {

/// What a run has done to the outside so far, and where `demote` and `discard` have ended that.
class History {
public:
  History(Graph& graph, Outside& outside, Side side, Trace& trace)
      : graph_(graph), outside_(outside), side_(side), effects_(trace.effects),
        demoted_(trace.demoted), stopped_(trace.stopped) {}

  /// The record of the effects, as it is on `path`.
  [[nodiscard]] Term recordOn(Term path) const { return graph_.assuming(path, effects_); }
  [[nodiscard]] Term demotedOn(Term path) const { return graph_.assuming(path, demoted_); }
  /// The part of `path` on which stores to buffers and effects are not dropped.
  [[nodiscard]] Term actingPart(Term path) const { return graph_.without(path, demoted_); }

  /// These return the record with the new effect, as it is on `path`.
  Term addEffect(Term path, const std::string& name, std::span<const Term> place,
                 const Value& values);
  Term addAccess(Term path, const std::string& name, const Location& at, const Value& values);

  void demote(Term path) { demoted_ = graph_.either(demoted_, path); }
  void stop(Term path) { stopped_ = graph_.either(stopped_, path); }

private:
  Graph& graph_;
  Outside& outside_;
  Side side_;
  Term& effects_;
  Term& demoted_;
  Term& stopped_;
};

} // namespace passproof::oracle::prover
