#include "passproof/fuzz/findings/record.h"

#include <nlohmann/json.hpp>

#include "passproof/fuzz/check/json.h"
#include "passproof/fuzz/check/json_objects.h"
#include "passproof/fuzz/findings/seal.h"
#include "passproof/ir/error.h"

namespace passproof::fuzz {
namespace {

using Record = nlohmann::ordered_json;

oracle::Output outputIn(const Record& example, const std::string& side) {
  oracle::Output output;
  const Record buffers = example.value(side, Record::object());
  for (const auto& buffer : buffers.items()) {
    if (!buffer.value().is_array()) continue;
    std::vector<oracle::Word>& words = output[buffer.key()];
    for (const Record& word : buffer.value()) {
      words.push_back(word.is_null() ? oracle::Word{.undefined = UINT32_MAX}
                                     : oracle::Word{.bits = word.get<std::uint32_t>()});
    }
  }
  for (const Record& word : example.value(side + "_partly_defined", Record::array())) {
    output.at(word.at("key")).at(word.at("index")) = {word.at("bits"), word.at("undefined")};
  }
  return output;
}

oracle::Explanation explanationIn(const Record& example) {
  const Record named = example.value("named", Record::object());
  const auto valuesIn = [&](const char* name) {
    std::vector<oracle::NamedValue> values;
    for (const Record& one : named.value(name, Record::array()))
      values.push_back({one.at("key"), one.at("name"), one.at("type"), one.at("value")});
    return values;
  };
  return {example.value("where", ""), named.value("keys", std::vector<std::string>()),
          valuesIn("input"), valuesIn("before"), valuesIn("after")};
}

oracle::Judgement judgementIn(const Record& record) {
  const std::optional<oracle::Verdict> verdict = oracle::findVerdict(record.value("verdict", ""));
  oracle::Judgement judgement{
      .verdict = verdict.value_or(oracle::Verdict::Error),
      .reason = oracle::findReason(record.value("reason", "")).value_or(oracle::Reason::None),
      .detail = record.value("detail", ""),
      .entry = record.value("entry", "")};
  if (!record.contains("counterexample")) return judgement;
  const Record& example = record.at("counterexample");
  judgement.counterexample = {.input = example.at("input"),
                              .before = outputIn(example, "before"),
                              .after = outputIn(example, "after"),
                              .afterUb = example.at("after").value("ub", ""),
                              .explanation = explanationIn(example)};
  return judgement;
}

Result resultIn(const Record& record) {
  Result result{.file = record.value("file", ""),
                .passes = record.value("pipeline", PassList()),
                .judgement = judgementIn(record),
                .pass = record.value("pass", ""),
                .note = record.value("note", ""),
                .log = record.value("log", "")};
  result.cause = causeOfStored(result.judgement);
  if (record.contains("step")) result.step = record.at("step").get<std::size_t>();
  for (const Record& step : record.value("steps", Record::array())) {
    result.steps.push_back({.pass = step.at("pass"), .judgement = judgementIn(step)});
  }
  result.plannedSteps = result.steps.size();
  if (record.contains("compiler")) {
    const Record& compiler = record.at("compiler");
    result.compiler = {.name = compiler.at("name"),
                       .path = compiler.value("path", ""),
                       .version = compiler.value("version", ""),
                       .flags = compiler.value("flags", PassList())};
  }
  if (record.contains("validator")) {
    const Record& validator = record.at("validator");
    result.validator = {.path = validator.value("path", ""),
                        .version = validator.value("version", ""),
                        .settings = {.targetEnv = validator.value("target_env", ""),
                                     .flags = validator.value("flags", PassList())}};
  }
  return result;
}

/// Older findings have passes among the compiler's flags. Those ran after the pipeline, so they
/// belong to it unless the fault came first.
void movePassesOutOfFlags(StoredFinding& finding) {
  Result& fault = finding.fault;
  const auto takePasses = adapterOf(fault).takePasses;
  if (takePasses == nullptr) return;
  const PassList more = takePasses(fault.compiler->flags);
  finding.originalPasses.insert(finding.originalPasses.end(), more.begin(), more.end());
  if (fault.steps.empty() || fault.steps.size() > fault.passes.size()) {
    fault.passes.insert(fault.passes.end(), more.begin(), more.end());
  }
}

[[noreturn]] void failOnRecord(const std::exception& error) {
  const std::string_view cause = error.what();
  const std::size_t tag = cause.find("] ");
  throw ir::Error(std::string(tag == std::string_view::npos ? cause : cause.substr(tag + 2)));
}

} // namespace

std::string recordOf(const StoredFinding& finding, const Checksums& files) {
  Record record = Record::parse(toJson(savedAt(".", finding.fault)));
  record["id"] = finding.id;
  record["count"] = finding.count;
  record["reduced"] = finding.reduced;
  record["flaky"] = finding.flaky;
  if (finding.fault.original) record["instructions"] = lengthOf(*finding.fault.original);
  if (finding.original) {
    record["original"] = {{"source", finding.source},
                          {"pipeline", finding.originalPasses},
                          {"instructions", lengthOf(*finding.original)}};
  }
  if (finding.cpuSeconds) record["timeout"] = *finding.cpuSeconds;
  if (finding.memoryMegabytes) record["memory"] = *finding.memoryMegabytes;
  record["checksums"] = files;
  const std::string seal = sealOf(record);
  record[kSealKey] = seal;
  return jsonLine(record);
}

Checksums checksumsInRecord(const std::string& bytes) try {
  const Record record = Record::parse(bytes);
  Checksums files = record.at("checksums");
  if (hasUnbrokenSeal(record)) files[std::string(kRecordName)] = checksumOf(bytes);
  return files;
} catch (const Record::exception&) {
  return {};
}

StoredFinding parseRecord(const std::string& text) try {
  const Record record = Record::parse(text);
  if (record.value("type", "") != "result") throw ir::Error("it holds no result");
  if (record.at("format") != 1) {
    throw ir::Error("it has format " + record.at("format").dump() +
                    ", and this passproof reads format 1");
  }
  const Record original = record.value("original", Record::object());
  StoredFinding finding{.id = record.value("id", ""),
                        .fault = resultIn(record),
                        .source = original.value("source", ""),
                        .originalPasses = original.value("pipeline", PassList()),
                        .count = record.value("count", std::uint64_t{1}),
                        .reduced = record.value("reduced", false),
                        .flaky = record.value("flaky", false)};
  if (!oracle::isFault(finding.fault.verdict())) throw ir::Error("its verdict is no fault");
  if (record.contains("timeout")) finding.cpuSeconds = record.at("timeout").get<double>();
  if (record.contains("memory")) finding.memoryMegabytes = record.at("memory").get<std::uint64_t>();
  movePassesOutOfFlags(finding);
  return finding;
} catch (const Record::exception& error) {
  failOnRecord(error);
} catch (const std::out_of_range& error) {
  failOnRecord(error);
}

std::string withMoreHits(const std::string& text, std::uint64_t hits) try {
  Record record = Record::parse(text);
  record["count"] = record.value("count", std::uint64_t{1}) + hits;
  return jsonLine(record);
} catch (const Record::exception& error) {
  failOnRecord(error);
}

} // namespace passproof::fuzz
