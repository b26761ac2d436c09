#pragma once

#include <cstdlib>
#include <string>

#include <gtest/gtest.h>

#include "passproof/ir/text.h"
#include "passproof/ir/verify.h"
#include "passproof/oracle/oracle.h"

namespace passproof::oracle::testing {

/// Whether to run the trust checks whole, which takes minutes, rather than a slice of each.
inline bool wantsFullTrust() {
  return std::getenv("PASSPROOF_FULL_TRUST") != nullptr;
}

/// A module with the buffers `@in` and `@out`, and these definitions.
inline ir::Module moduleOf(const std::string& definitions) {
  ir::Module module = ir::parse("passproof-ir 1\n"
                                "global @in: ptr<unsized<u32>, storage> [binding(0, 0)]\n"
                                "global @out: ptr<unsized<u32>, storage> [binding(0, 1)]\n" +
                                definitions + "\n");
  ir::verify(module);
  return module;
}

/// An exported function of the words `%x`, `%y` and `%n`.
inline std::string function(const std::string& body, const std::string& result = "u32") {
  return "func @f(%x: u32, %y: u32, %n: u32) -> " + result + " [export] {\n" + body + "\n}\n";
}

/// `text` with its one `from` changed.
inline std::string edited(std::string text, const std::string& from, const std::string& to) {
  const std::size_t place = text.find(from);
  EXPECT_TRUE(place != std::string::npos && place == text.rfind(from)) << from;
  return text.replace(place, from.size(), to);
}

inline Proof proofOf(const std::string& before, const std::string& after,
                     const ProverOptions& options = {}) {
  const ir::Module first = moduleOf(before);
  const ir::Module second = moduleOf(after);
  return Prover(options).prove(*first.roots().at(0), *second.roots().at(0));
}

/// What the prover alone says: "proved", "bounded", or its reason for having no proof.
inline std::string outcome(const std::string& before, const std::string& after,
                           const ProverOptions& options = {}) {
  const Proof proof = proofOf(before, after, options);
  if (proof.status == Proof::Status::Unknown) return std::string(nameOf(proof.reason));
  return proof.status == Proof::Status::Proved ? "proved" : "bounded";
}

inline constexpr const char* kDiffers = "unconfirmed-difference";

inline std::string verdict(const std::string& before, const std::string& after) {
  return std::string(nameOf(Oracle().compare(moduleOf(before), moduleOf(after)).verdict));
}

} // namespace passproof::oracle::testing
