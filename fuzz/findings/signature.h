#pragma once

#include <set>
#include <string>

#include "passproof/fuzz/reduce/symptom.h"

namespace passproof::fuzz {

/// What tells one root cause from another.
struct Signature {
  /// Empty for a pair of files.
  std::string compiler;
  std::string pass;
  FaultKind kind = FaultKind::WrongResult;
  /// As `symptomOf` gives it.
  std::string symptom;
  /// The symptom holds a stack.
  bool hasStack = false;
  /// The families of operations that the pass rewrote. If that is not known, those that it was
  /// given.
  std::set<std::string> shape;
};

Signature signatureOf(const Result& fault);

/// Whether two causes could share its bucket.
bool needsShape(const Signature& signature);

// These two take reduced faults.
bool haveSameCause(const Signature& one, const Signature& other);
bool haveLikeShapes(const Signature& one, const Signature& other);

/// Whether the pass rewrote in `hit`, among much else, all that it did in `reduced`.
bool mayHoldCause(const Signature& hit, const Signature& reduced);

/// The same for hits that look alike before they are reduced.
std::string bucketOf(const Signature& signature);

/// A name for a folder, as in `loop-unroll-3fa1`.
std::string idOf(const Signature& signature);

} // namespace passproof::fuzz
