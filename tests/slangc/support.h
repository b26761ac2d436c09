#pragma once

#include <optional>
#include <string>

#include "../cli/cli.h"

namespace passproof::fuzz {

inline std::string slangCase(const std::string& name, const std::string& file = "case.slang") {
  return PASSPROOF_SOURCE_DIR "/corpus/slang/" + name + "/" + file;
}

/// For tests of the pinned slangc, whose faults they know.
class RealSlangc : public Cli {
protected:
  static constexpr const char* kSlangc = PASSPROOF_SOURCE_DIR "/.compilers/bin/slangc";

  void SetUp() override {
    if (access(kSlangc, X_OK) != 0) GTEST_SKIP() << "scripts/fetch-compilers has got no slangc";
  }

  static Outcome withSlangc(Words arguments) {
    arguments.insert(arguments.begin() + 1, {"--exe", kSlangc, "--json"});
    return passproof(arguments);
  }
};

} // namespace passproof::fuzz
