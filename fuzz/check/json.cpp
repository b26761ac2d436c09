#include "passproof/fuzz/check/json.h"

#include <algorithm>
#include <sstream>

#include <nlohmann/json.hpp>

#include "passproof/fuzz/check/json_objects.h"
#include "passproof/ir/error.h"

namespace passproof::fuzz {
namespace {

/// A word with any undefined bit is null, so what is known of such words is listed apart.
void putOutput(Json& object, const std::string& name, const oracle::Output& output) {
  Json buffers = Json::object();
  Json partial = Json::array();
  for (const auto& [key, words] : output) {
    Json list = Json::array();
    for (const oracle::Word& word : words) {
      if (word.undefined != 0 && word.undefined != UINT32_MAX) {
        partial.push_back({{"key", key},
                           {"index", list.size()},
                           {"bits", word.bits},
                           {"undefined", word.undefined}});
      }
      list.push_back(word.undefined == 0 ? Json(word.bits) : Json());
    }
    buffers[key] = std::move(list);
  }
  object[name] = std::move(buffers);
  if (!partial.empty()) object[name + "_partly_defined"] = std::move(partial);
}

Json jsonOf(const std::vector<oracle::NamedValue>& values) {
  Json list = Json::array();
  for (const auto& [key, name, type, value] : values)
    list.push_back({{"key", key}, {"name", name}, {"type", type}, {"value", value}});
  return list;
}

Json jsonOf(const oracle::Counterexample& counterexample) {
  Json object = {{"input", Json::object()}};
  for (const auto& [key, words] : counterexample.input) object["input"][key] = words;
  putOutput(object, "before", counterexample.before);
  if (counterexample.afterUb.empty()) {
    putOutput(object, "after", counterexample.after);
  } else {
    object["after"]["ub"] = counterexample.afterUb;
  }
  const oracle::Explanation& explanation = counterexample.explanation;
  if (!explanation.where.empty()) object["where"] = explanation.where;
  if (explanation.keys.empty()) return object;
  object["named"] = {{"keys", explanation.keys},
                     {"input", jsonOf(explanation.input)},
                     {"before", jsonOf(explanation.before)},
                     {"after", jsonOf(explanation.after)}};
  return object;
}

/// Each pass is named once: among the flags if it was given there, and else in the pipeline.
void putCompiler(Json& object, CompilerInfo compiler, PassList passes) {
  const PassList& inFlags = compiler.passesInFlags;
  if (std::mismatch(inFlags.rbegin(), inFlags.rend(), passes.rbegin(), passes.rend()).first ==
      inFlags.rend()) {
    passes.resize(passes.size() - inFlags.size());
  } else {
    compiler.flagsWithPasses.clear();
  }
  object["compiler"] = fuzz::jsonOf(compiler);
  object["pipeline"] = passes;
}

void putJudgement(Json& object, const oracle::Judgement& judgement) {
  object["verdict"] = oracle::nameOf(judgement.verdict);
  putText(object, "reason", oracle::nameOf(judgement.reason));
  putText(object, "detail", judgement.detail);
  if (judgement.bound) object["bound"] = *judgement.bound;
  if (judgement.inputsTried != 0) object["inputs_tried"] = judgement.inputsTried;
  if (judgement.inputsTried != 0 || judgement.undefinedOutputs != 0) {
    object["undefined_outputs"] = judgement.undefinedOutputs;
  }
}

oracle::Input parseInput(const Json& object) {
  if (!object.is_object()) {
    throw ir::Error(R"(expected an input such as {"0.0": [1, 2], "0.1": [0]})");
  }
  oracle::Input input;
  for (const auto& item : object.items()) {
    const auto isWord = [](const Json& word) {
      return word.is_number_unsigned() && word.get<std::uint64_t>() <= UINT32_MAX;
    };
    const Json& words = item.value();
    if (!words.is_array() || !std::all_of(words.begin(), words.end(), isWord)) {
      throw ir::Error("\"" + item.key() + "\" must be a list of words from 0 to 4294967295");
    }
    input[item.key()] = words.get<std::vector<std::uint32_t>>();
  }
  return input;
}

} // namespace

std::string toJson(const Result& result) {
  Json object = objectOfType("result");
  object["file"] = result.file;
  putText(object, "after_file", result.afterFile);
  putText(object, "entry", result.judgement.entry);
  putJudgement(object, result.judgement);
  putText(object, "pass", result.pass);
  if (result.step) object["step"] = *result.step;
  if (result.compiler) putCompiler(object, *result.compiler, result.passes);
  if (result.validator) {
    object["validator"] = {{"path", result.validator->path},
                           {"version", result.validator->version},
                           {"target_env", result.validator->settings.targetEnv},
                           {"flags", result.validator->settings.flags}};
  }
  if (result.judgement.counterexample) {
    object["counterexample"] = jsonOf(*result.judgement.counterexample);
  }
  putText(object, "note", result.note);
  putText(object, "log", result.log);
  Json steps = Json::array();
  for (const Step& step : result.steps) {
    Json entry = {{"pass", step.pass}};
    putJudgement(entry, step.judgement);
    if (step.bridged) entry["bridged"] = true;
    steps.push_back(std::move(entry));
  }
  object["steps"] = std::move(steps);
  return jsonLine(object);
}

std::string toJson(const oracle::RunResult& run, const std::string& file,
                   const std::string& entry) {
  Json object = objectOfType("run");
  object["file"] = file;
  object["entry"] = entry;
  switch (run.status) {
  case oracle::RunResult::Status::Finished:
    object["status"] = "finished";
    putOutput(object, "output", run.output);
    break;
  case oracle::RunResult::Status::UndefinedBehaviour:
    object["status"] = "ub";
    object["ub"] = run.detail;
    break;
  case oracle::RunResult::Status::OutOfFuel:
    object["status"] = "out-of-fuel";
    object["detail"] = run.detail;
    break;
  }
  return jsonLine(object);
}

Replay parseReplay(const std::string& text) {
  std::istringstream stream(text);
  while (!(stream >> std::ws).eof()) {
    Json object;
    try {
      stream >> object;
    } catch (const Json::exception& error) {
      const std::string_view cause = error.what();
      throw ir::Error(std::string(cause.substr(cause.find("] ") + 2)));
    }
    if (object.contains("counterexample")) {
      const Json& example = object["counterexample"];
      Replay replay{.input = parseInput(example.contains("input") ? example["input"] : Json()),
                    .isCounterexample = true};
      if (object["entry"].is_string()) replay.entry = object["entry"].get<std::string>();
      return replay;
    }
    if (!object.contains("type")) {
      return {.input = parseInput(object.contains("input") ? object["input"] : object),
              .isCounterexample = object.contains("input") && object.contains("before")};
    }
  }
  throw ir::Error("it holds no input and no counterexample");
}

} // namespace passproof::fuzz
