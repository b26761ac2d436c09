#include "cli.h"

namespace passproof::fuzz {
namespace {

TEST_F(Cli, JobsChangeNeitherCountsNorFindings) {
  const auto summary = [&](const std::string& jobs) {
    Json last = passproof({"fuzz", "--count", "6", "--seed", "1", "--no-prove", "--json", "--jobs",
                           jobs, "--out", folder.file(jobs)})
                    .lines()
                    .back();
    last.erase("seconds");
    return last;
  };
  const Json alone = summary("1");
  EXPECT_EQ(alone["programs"], 6);
  EXPECT_EQ(summary("3"), alone);
}

TEST_F(Cli, CheckWithJobsReportsInTheOrderOfItsPaths) {
  Words paths;
  for (const char* size : {"600", "10", "100", "20"}) {
    paths.push_back(file(size, passproof({"gen", "--size", size}).out));
  }
  paths.insert(paths.begin() + 1, folder.file("missing"));
  Words command = {"check", "--jobs", "4", "--no-prove", "-p", "dce", "--json"};
  command.insert(command.end(), paths.begin(), paths.end());
  const Outcome outcome = passproof(command);
  EXPECT_EQ(outcome.code, 2);
  const std::vector<Json> lines = outcome.lines();
  ASSERT_EQ(lines.size(), paths.size() + 1);
  for (std::size_t at = 0; at < paths.size(); ++at) EXPECT_EQ(lines[at]["file"], paths[at]);
}

TEST_F(Cli, ShardsSplitACampaignBetweenThem) {
  const auto steps = [&](const std::string& shard) {
    return passproof({"fuzz", "--count", "5", "--seed", "1", "--no-prove", "--json", "--shard",
                      shard, "--out", folder.path()})
        .json()["verdicts"]["tested"]
        .get<int>();
  };
  EXPECT_EQ(steps("1/2") + steps("2/2"), steps("0/1"));
  for (const char* bad : {"3/2", "0/0", "1", "1/2x", "-1/2"}) {
    EXPECT_EQ(passproof({"fuzz", std::string("--shard=") + bad}).code, 2) << bad;
  }
}

TEST_F(Cli, JobsSumUpAfterAnInterruptAndPassOnBadUsage) {
  const std::string script =
      writeScript(folder, "spirv-opt", "[ \"$1\" = --version ] || { kill -INT $PPID; sleep 100; }");
  const Outcome outcome =
      passproof({"fuzz", "--jobs", "2", "--compiler", "spirv-opt", "--exe", script, "--json"});
  EXPECT_EQ(outcome.json()["type"], "summary");
  EXPECT_EQ(passproof({"fuzz", "--jobs", "2", "-p", "no-such-pass"}).code, 2);
}

} // namespace
} // namespace passproof::fuzz
