#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "passproof/fuzz/check/reader.h"
#include "passproof/oracle/oracle.h"

// Slang's snapshots, whose text says less than the compiler knew.

namespace passproof::fuzz {

/// What comes with a module that was read from a snapshot.
struct SnapshotFacts {
  ir::slang::Caveats caveats;
  std::vector<ir::slang::Imported::Binding> bindings;
};

/// One of two modules to compare. `facts` is null unless it is from a snapshot.
struct Side {
  const ir::Module* module = nullptr;
  const SnapshotFacts* facts = nullptr;
  /// The number of inputs on which it has already been seen to be defined.
  std::uint32_t inputsRun = 0;
};

/// Reads the first linked snapshot in a dump.
Reading readSnapshot(const std::string& dump, std::string_view name,
                     const ir::slang::ImportOptions& options);

/// Only slangc can tell whether source is right, and what it means.
Reading readingOfSource();

/// A copy in which each float that a snapshot could print inexactly is undefined.
ir::Module blurred(const ir::Module& module);

/// The oracle's verdict, less what a snapshot's caveats take from it.
oracle::Judgement compareSides(oracle::Oracle& oracle, Side before, Side after,
                               double proofSeconds = ir::kNoTimeLimit);
/// The same by testing alone.
oracle::Judgement testSides(oracle::Oracle& oracle, Side before, Side after);

} // namespace passproof::fuzz
