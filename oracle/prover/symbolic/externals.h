#pragma once

#include "passproof/oracle/prover/symbolic/addressing.h"
#include "passproof/oracle/prover/symbolic/allocator.h"
#include "passproof/oracle/prover/symbolic/history.h"
#include "passproof/oracle/prover/symbolic/nesting.h"
#include "passproof/oracle/prover/symbolic/ports.h"

namespace passproof::oracle::prover {

/// Images, other invocations, shared memory and the end of a fragment.
class Externals {
public:
  Externals(Graph& graph, const Inputs& inputs, Outside& outside, Side side, Boxes& boxes,
            Path& path, const Nesting& nesting, History& history, Addressing& addressing,
            Ports& ports, Rereads& rereads, const Allocator& allocator)
      : graph_(graph), inputs_(inputs), outside_(outside), side_(side), boxes_(boxes), path_(path),
        nesting_(nesting), history_(history), addressing_(addressing), ports_(ports),
        rereads_(rereads), allocator_(allocator) {}

  /// For an `ir::ExternalOp` that has a result, and for one that has none.
  Value compute(const Site& site);
  void perform(const Site& site);

private:
  Value leavesOfOperands(const Site& site, std::size_t first, bool keepsNans);
  Value resultOf(const Site& site, Term record, Term tainted);
  Value unknownValue(const Site& site);
  Value collective(const Site& site);
  Value atomic(const Site& site);
  std::string recordName(const ir::Inst& inst);
  [[nodiscard]] std::vector<Term> divergentSelectors() const;
  Term company();
  void riskAddress(const Site& site, const Type& scalar);
  void promise(const Site& site, ir::outside::Promise kind);
  void effect(const Site& site);
  void barrier(const Site& site);

  Graph& graph_;
  const Inputs& inputs_;
  Outside& outside_;
  Side side_;
  Boxes& boxes_;
  Path& path_;
  const Nesting& nesting_;
  History& history_;
  Addressing& addressing_;
  Ports& ports_;
  Rereads& rereads_;
  const Allocator& allocator_;
  /// Numbers the origins of pointers in the order in which they are met, as ids mean nothing.
  std::map<std::uint64_t, std::uint64_t> origins_;
};

} // namespace passproof::oracle::prover
