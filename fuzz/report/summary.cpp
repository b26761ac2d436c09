#include "passproof/fuzz/report/summary.h"

#include "passproof/fuzz/check/json_objects.h"

namespace passproof::fuzz {
namespace {

Json jsonOf(const VerdictCounts& counts) {
  Json object = Json::object();
  for (const auto& [verdict, count] : counts) object[std::string(oracle::nameOf(verdict))] = count;
  return object;
}

} // namespace

std::string toJson(const Summary& summary) {
  Json object = objectOfType("summary");
  object["programs"] = summary.tally.programs;
  object["seconds"] = summary.seconds;
  object["seconds_reducing"] = summary.secondsReducing;
  if (summary.seed) object["seed"] = *summary.seed;
  if (summary.compiler) object["compiler"] = fuzz::jsonOf(*summary.compiler);
  object["verdicts"] = jsonOf(summary.tally.verdicts);
  if (summary.passedOver) {
    object["files"] = jsonOf(summary.tally.programVerdicts);
    object["passed_over"] = *summary.passedOver;
  }
  object["passes"] = Json::object();
  object["changed"] = Json::object();
  for (const auto& [name, pass] : summary.tally.passes) {
    object["passes"][name] = jsonOf(pass.verdicts);
    object["changed"][name] = {{"given", pass.programsGiven}, {"changed", pass.programsChanged}};
  }
  object["reasons"] = Json::array();
  for (const Shortfall& shortfall : summary.tally.shortfalls) {
    object["reasons"].push_back({{"verdict", oracle::nameOf(shortfall.verdict)},
                                 {"reason", oracle::nameOf(shortfall.reason)},
                                 {"construct", shortfall.construct},
                                 {"count", shortfall.count},
                                 {"file", shortfall.file},
                                 {"pass", shortfall.pass},
                                 {"detail", shortfall.detail}});
  }
  object["findings"] = Json::array();
  for (const Finding& finding : summary.findings) {
    Json entry = {{"id", finding.id},       {"verdict", oracle::nameOf(finding.verdict)},
                  {"pass", finding.pass},   {"count", finding.count},
                  {"known", finding.known}, {"flaky", finding.flaky}};
    putText(entry, "path", finding.path);
    object["findings"].push_back(std::move(entry));
  }
  return jsonLine(object);
}

std::string goneToJson(const StoredFinding& finding) {
  Json object = objectOfType("known");
  object["id"] = finding.id;
  object["path"] = finding.path;
  object["status"] = "gone";
  return jsonLine(object);
}

} // namespace passproof::fuzz
