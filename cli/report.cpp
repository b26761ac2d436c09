#include <algorithm>
#include <tuple>

#include <fmt/core.h>

#include "passproof/cli/commands.h"
#include "passproof/fuzz/check/json.h"
#include "passproof/fuzz/report/html.h"
#include "passproof/fuzz/report/summary.h"
#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/files/own_output.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::cli {

int reportCommand(const ReportOptions& options) {
  if (options.json && options.out == "-") {
    throw fuzz::UsageError("with --json the page cannot go to standard output too");
  }
  if (std::ranges::count(options.folders, "-") != 0) {
    throw fuzz::UsageError(
        "report reads folders, not standard input; for one named `-`, write ./-");
  }
  const fuzz::MarkupFile page(options.out, "<title>passproof report</title>");
  std::vector<fuzz::StoredFinding> findings;
  std::vector<fuzz::PastCampaign> campaigns;
  std::vector<std::string> problems;
  for (const std::string& folder : options.folders) {
    for (const std::string& path : fuzz::findingsIn(folder)) {
      try {
        findings.push_back(fuzz::loadFinding(path));
      } catch (const ir::Error& error) {
        problems.emplace_back(error.what());
      }
    }
    for (fuzz::PastCampaign& campaign : fuzz::campaignsIn(folder, problems)) {
      campaigns.push_back(std::move(campaign));
    }
  }
  std::sort(findings.begin(), findings.end(), [](const auto& one, const auto& other) {
    return std::tie(other.count, one.path) < std::tie(one.count, other.path);
  });
  page.write(fuzz::htmlReport(findings, campaigns, problems));
  for (const std::string& problem : problems) {
    fmt::print(stderr, "left out: {}\n", fuzz::printable(problem));
  }
  if (options.json) {
    for (const fuzz::StoredFinding& finding : findings) {
      fuzz::writeFile("-", fuzz::toJson(finding.fault));
    }
  }
  fmt::print(stderr, "wrote {}: {}, {}\n", fuzz::printable(options.out),
             fuzz::counted(findings.size(), "finding"),
             fuzz::counted(campaigns.size(), "campaign"));
  return 0;
}

} // namespace passproof::cli
