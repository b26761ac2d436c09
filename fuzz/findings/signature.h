#pragma once

#include <string>

#include "passproof/fuzz/check/symptom.h"
#include "passproof/fuzz/languages/shape/rewrite.h"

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
  Rewrite rewrite;
};

Signature signatureOf(const Result& fault);

/// Whether two causes could share its bucket, so that only reducing can tell them apart.
bool needsRewrite(const Signature& signature);

/// Whether they are alike in all that shows without reducing, their passes aside.
bool haveOneSymptom(const Signature& one, const Signature& other);

// These two take reduced faults, and leave it to the caller to compare their passes.
/// Whether `hit` is clearly the fault that `known` shows. In doubt it is not.
bool explains(const Signature& known, const Signature& hit);
/// Whether they most likely have one cause, which is enough to make one finding of them.
bool areAkin(const Signature& one, const Signature& other);

/// What is the same for hits that look alike before they are reduced.
std::string bucketOf(const Signature& signature);

/// A name for a folder, as in `loop-unroll-3fa1`.
std::string idOf(const Signature& signature);

} // namespace passproof::fuzz
