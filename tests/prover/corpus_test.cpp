#include <fstream>
#include <sstream>

#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/spirv/import.h"
#include "support.h"

namespace passproof::oracle::testing {
namespace {

ir::Module importCase(const std::string& name, const std::string& side) {
  std::ostringstream text;
  text << std::ifstream(PASSPROOF_SOURCE_DIR "/corpus/spirv/" + name + "/" + side + ".spvasm")
              .rdbuf();
  return ir::spirv::import(ir::spirv::assemble(text.str()));
}

Proof proveCase(const std::string& name) {
  const ir::Module before = importCase(name, "before");
  const ir::Module after = importCase(name, "after");
  return Prover().prove(*before.roots().at(0), *after.roots().at(0));
}

TEST(Corpus, LegalChangesAreProved) {
  for (const char* name :
       {"dead-div-by-zero", "float-reassociate", "fmul-zero", "overwide-shift-folded",
        "undef-becomes-uninit", "undef-store-removed"}) {
    const Proof proof = proveCase(name);
    EXPECT_EQ(proof.status, Proof::Status::Proved) << name << ": " << proof.detail;
  }
}

TEST(Corpus, TheProverAloneFindsEachFault) {
  for (const char* name :
       {"bitcast-i16-vector", "insert-chain-overwritten", "licm-hoists-load", "licm-hoists-udiv",
        "negate-udiv", "nocontraction-reassociated", "private-to-local-noinline", "smin-on-uint",
        "ssa-rewrite-lost-store", "unroll-header-value"}) {
    const Proof proof = proveCase(name);
    EXPECT_EQ(proof.status, Proof::Status::Unknown) << name;
    EXPECT_FALSE(proof.suspects.empty()) << name << ": " << proof.detail;
  }
}

TEST(Corpus, FindsTheOneInputThatAHashLetsThrough) {
  const Judgement judgement = Oracle().compare(importCase("hash-one-input", "before"),
                                               importCase("hash-one-input", "after"));
  ASSERT_EQ(judgement.verdict, Verdict::Mismatch) << judgement.detail;
  EXPECT_EQ(judgement.counterexample->input.at("0.0"), std::vector<std::uint32_t>{1164420263});
}

TEST(Corpus, FindsAFaultInTheFortiethIteration) {
  const Judgement judgement = Oracle().compare(importCase("loop-40th-iteration", "before"),
                                               importCase("loop-40th-iteration", "after"));
  EXPECT_EQ(judgement.verdict, Verdict::Mismatch) << judgement.detail;
}

} // namespace
} // namespace passproof::oracle::testing
