#pragma once

#include "cli.h"

namespace passproof::fuzz {

class GateTest : public Cli {
protected:
  void SetUp() override {
    makeFolder(folder.file("corpus"));
    sum = file("corpus/sum.ir", sumProgram());
  }

  /// On the small corpus alone, unless `more` asks for programs.
  [[nodiscard]] Words gate(const Words& more) const {
    Words words = {program(),         "gate", "--corpus", folder.file("corpus"), "--out",
                   folder.file("out")};
    words.insert(words.end(), more.begin(), more.end());
    if (std::count(more.begin(), more.end(), "--count") == 0) words.emplace_back("--count=0");
    return words;
  }

  [[nodiscard]] Outcome gateWrong(const std::string& passes, Words more = {}) const {
    more.insert(more.end(), {"--exe", wrong, "-p", passes});
    return execute(gate(more));
  }

  std::string sum;
  std::string wrong = requireCompanion("wrong-worker");
  std::string junit = folder.file("junit.xml");
  std::string list = folder.file("known.txt");
};

} // namespace passproof::fuzz
