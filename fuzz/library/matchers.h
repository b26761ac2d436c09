#pragma once

// Matchers for GoogleTest's EXPECT_THAT. They take a module, or its IR text.

#include <iosfwd>
#include <string_view>

#include "passproof/pass.h"

namespace passproof {

/// What the two functions below return. The pass runs in this process, on a copy of the module.
/// A malformed module throws `ir::Error`, so that it fails a test even under `Not`.
class PassMatcher {
public:
  using Run = Changed (*)(ir::Module&);

  // GoogleTest chooses these names.
  using is_gtest_matcher = void;
  bool MatchAndExplain(std::string_view text, std::ostream* explanation) const;
  bool MatchAndExplain(const ir::Module& module, std::ostream* explanation) const;
  void DescribeTo(std::ostream* description) const;
  void DescribeNegationTo(std::ostream* description) const;

private:
  friend PassMatcher IsPreservedBy(Run pass);
  friend PassMatcher IsProvablyRewrittenBy(Run pass);
  PassMatcher(Run pass, bool wantsProof) : pass_(pass), wantsProof_(wantsProof) {}

  Run pass_;
  bool wantsProof_;
};

/// The verdict is `unchanged`, `proved`, `bounded` or `tested`.
PassMatcher IsPreservedBy(PassMatcher::Run pass);

/// The verdict is `proved`, so the pass did change the module.
PassMatcher IsProvablyRewrittenBy(PassMatcher::Run pass);

} // namespace passproof
