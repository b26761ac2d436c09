#include "passproof/fuzz/compilers/slangc/slang_case.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <type_traits>

#include <fmt/core.h>

#include "passproof/fuzz/compilers/slangc/slangc.h"
#include "passproof/fuzz/languages/language.h"
#include "passproof/fuzz/languages/slang/outline.h"
#include "passproof/fuzz/languages/slang/setup.h"
#include "passproof/fuzz/languages/slang/snapshot.h"
#include "passproof/fuzz/languages/slang/test_input.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz {
namespace {

constexpr const char* kSlangCaseName = "case.slang";

std::string sourceOfFault(const Result& fault) try {
  return inLanguageOf(Format::Slang, *fault.original).bytes;
} catch (const ir::Error&) {
  return {};
}

/// Text that cannot end its comment, or turn into a command of the test runner.
std::string asComment(std::string_view text) {
  std::string line = printable(text.substr(0, text.find('\n')));
  while (line.ends_with('\\')) line.pop_back();
  return "// " + line + "\n";
}

template <typename Word> std::string wordsInARow(const std::vector<Word>& words) {
  std::vector<std::string> shown;
  for (const Word& word : words) {
    if constexpr (std::is_same_v<Word, oracle::Word>) {
      shown.push_back(word.undefined != 0 ? "?" : std::to_string(word.bits));
    } else {
      shown.push_back(word <= INT32_MAX ? std::to_string(word) : fmt::format("{:#x}", word));
    }
  }
  return join(shown, " ");
}

/// The runner prints a word on each line, in hexadecimal. Of many, only the first wrong one is
/// checked.
std::string checkLinesFor(const std::vector<oracle::Word>& right,
                          const std::vector<oracle::Word>& wrong) {
  constexpr std::size_t kFewWords = 4;
  const auto firstWrong =
      std::ranges::mismatch(right, wrong, [](const auto& one, const auto& other) {
        return one.undefined != 0 || one == other;
      });
  const auto differing = std::min<std::size_t>(firstWrong.in1 - right.begin(), right.size() - 1);
  const bool isShort = right.size() <= kFewWords;
  std::string lines;
  if (!isShort && differing != 0)
    lines = fmt::format("// CHECK-COUNT-{}: {}\n", differing, "{{^.+$}}");
  for (std::size_t index = 0; index < right.size(); ++index) {
    if (!isShort && index != differing) continue;
    const std::string word =
        right[index].undefined != 0 ? "{{.+}}" : fmt::format("{:X}", right[index].bits);
    lines += fmt::format("// CHECK{}: {}{}{}\n", index == 0 ? "" : "-NEXT", "{{^}}", word, "{{$}}");
  }
  return lines;
}

/// Those written as `[vk::binding(BINDING, SET)]`, as all of a generated program's are.
slang::Bindings bindingsWrittenIn(const slang::Outline& source) {
  slang::Bindings bindings;
  for (const slang::Item& item : source.items()) {
    for (std::size_t index = item.span.begin; index < item.start; ++index) {
      if (source.at(index) != "binding" || source.at(index + 1) != "(") continue;
      std::array<std::uint32_t, 2> place = {};
      const std::vector<slang::Span> parts = source.listIn(source.inside(index + 1));
      for (std::size_t part = 0; part < std::min(parts.size(), place.size()); ++part) {
        const std::string_view digits = source.at(parts[part].begin);
        std::from_chars(digits.data(), digits.data() + digits.size(), place.at(part));
      }
      bindings.push_back(
          {.name = std::string(source.nameOf(item)), .set = place[1], .binding = place[0]});
    }
  }
  return bindings;
}

slang::Bindings bindingsOfFault(const Result& fault) {
  for (const std::optional<Program>& program : {fault.before, fault.after}) {
    if (!program || program->format != Format::SlangDump) continue;
    const Reading reading = slang::readSnapshot(program->bytes, "", {});
    if (reading.facts) return slang::factsOf(reading)->bindings();
  }
  return bindingsWrittenIn(slang::Outline(sourceOfFault(fault)));
}

/// How Slang's test runner is told to use a target.
std::string_view runnerFlagsFor(std::string_view target) {
  constexpr auto kFlags = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"glsl", "-vk -emit-spirv-via-glsl"},
       {"hlsl", "-dx12"},
       {"wgsl", "-wgpu"},
       {"metal", "-mtl"},
       {"cuda", "-cuda"},
       {"cpp", "-cpu"}});
  const auto found = std::ranges::find(kFlags, target, [](const auto& row) { return row.first; });
  return found != kFlags.end() ? found->second : "-vk";
}

std::string runningTest(const Result& fault, const std::vector<std::string>& flags,
                        const std::string& entry) {
  const oracle::Counterexample& example = *fault.judgement.counterexample;
  std::string text =
      fmt::format("//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK):{} -compute -entry {}",
                  runnerFlagsFor(slang::valueOf(flags, "-target")), entry);
  for (auto flag = std::ranges::find(flags, "-O0"); flag != flags.end(); ++flag) {
    const bool isEntry = *flag == "-entry" || *flag == "-stage";
    if (isEntry && flag + 1 != flags.end()) ++flag;
    if (!isEntry) text += " -xslang " + printable(*flag);
  }
  text += "\n";
  const auto differs = [&](const auto& output) {
    return !example.after.contains(output.first) || example.after.at(output.first) != output.second;
  };
  const auto shown = std::ranges::find_if(example.before, differs);
  oracle::Input rest = example.input;
  const slang::Bindings bindings = bindingsOfFault(fault);
  for (const auto& binding : bindings) {
    auto words = rest.extract(slang::keyOf(binding));
    if (!words) continue;
    const bool isShown = shown != example.before.end() && shown->first == words.key();
    text += fmt::format("//TEST_INPUT:ubuffer(data=[{}], stride=4):{}name={}\n",
                        words.mapped().empty() ? "0" : wordsInARow(words.mapped()),
                        isShown ? "out," : "", printable(binding.name));
  }
  // The counterexample may still hold a buffer that has gone from the program.
  if (!bindings.empty())
    std::erase_if(rest, [](const auto& one) { return one.first.find_first_of("0123456789") == 0; });
  for (const auto& [key, words] : rest)
    text += asComment("Also set " + key + " to " + wordsInARow(words));
  if (shown == example.before.end() || shown->second.empty()) return text;
  const auto after = example.after.find(shown->first);
  const bool ended = after != example.after.end();
  return text +
         asComment(fmt::format(
             "Expected {}, but after {} it {}", wordsInARow(shown->second), fault.pass,
             ended ? "gives " + wordsInARow(after->second) : "meets " + example.afterUb)) +
         checkLinesFor(shown->second, ended ? after->second : std::vector<oracle::Word>());
}

std::string slangCaseOf(const Result& fault) {
  const std::string source = sourceOfFault(fault);
  const std::vector<std::string> flags = slangcFlagsFor(source, fault.compiler->flags);
  std::string entry = slang::valueOf(flags, "-entry");
  if (entry.empty()) entry = slang::setupOf(source).entry;
  if (entry.empty()) entry = fault.judgement.entry;
  const std::string body = slang::layOut(slang::tokenize(source));
  if (fault.judgement.counterexample) return runningTest(fault, flags, entry) + body;
  return fmt::format("//TEST:SIMPLE(filecheck=CHECK):{}\n{}// CHECK: {}\n{}",
                     printable(join(flags, " ")),
                     asComment(fmt::format("{} ({}): {}", oracle::nameOf(fault.verdict()),
                                           fault.pass, fault.judgement.detail)),
                     slang::valueOf(flags, "-target") == "spirv" ? "OpEntryPoint" : entry, body);
}

std::vector<std::vector<std::string>> slangCommandsFor(const Result& fault) {
  std::vector<std::string> compile = slangcFlagsFor(sourceOfFault(fault), fault.compiler->flags);
  compile.insert(compile.begin(), {"slangc", kSlangCaseName});
  const bool showsInDump = fault.after && fault.after->format == Format::SlangDump;
  if (showsInDump) compile.emplace_back("-dump-ir");
  const std::string target = slang::valueOf(compile, "-target");
  compile.insert(compile.end(), {"-o", target == "spirv" ? "case.spv" : "case." + target});
  if (fault.judgement.counterexample) return {compile, {"slang-test", kSlangCaseName}};
  if (fault.verdict() != oracle::Verdict::Invalid || !fault.validator || target != "spirv")
    return {compile};
  std::vector<std::string> validate = fault.validator->settings.arguments();
  validate.insert(validate.begin(), "spirv-val");
  validate.emplace_back("case.spv");
  return {compile, validate};
}

} // namespace

Recipe reproduceInSlang(const Result& fault) {
  return {.test = Program{Format::Slang, slangCaseOf(fault)}, .commands = slangCommandsFor(fault)};
}

} // namespace passproof::fuzz
