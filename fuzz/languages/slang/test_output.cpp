#include "passproof/fuzz/languages/slang/test_output.h"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "passproof/fuzz/languages/slang/file_check.h"
#include "passproof/fuzz/languages/slang/setup.h"
#include "passproof/fuzz/support/files/files.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/error.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/types.h"
#include "passproof/ir/walk.h"
#include "passproof/oracle/statics/interface.h"

namespace passproof::fuzz::slang {
namespace {

/// The runner prints a buffer by its scalars if its elements are numbers, or vectors or matrices.
ir::Inst* scalarIn(const ir::Module& module, const std::string& key) {
  for (const ir::Inst* global : module.root()->children()) {
    if (global->decoration(ir::Op::Binding) == nullptr || oracle::keyOf(*global) != key) continue;
    ir::Inst* type = ir::fieldsOf(ir::pointeeOf(global->type())).at(0).type;
    while (ir::elementOf(type) != nullptr) type = ir::elementOf(type);
    if (ir::isIntLike(type) || ir::isFloatLike(type)) return type;
  }
  return nullptr;
}

std::vector<std::string> printedLines(const std::vector<oracle::Word>& words, ir::Inst* type) {
  const unsigned width = type != nullptr ? ir::bitWidth(type) : 32;
  std::vector<std::string> lines;
  if (type != nullptr) {
    lines.push_back(!ir::isFloatLike(type)
                        ? fmt::format("type: {}int{}_t", ir::isSigned(type) ? "" : "u", width)
                    : width == 16 ? "type: half"
                    : width == 32 ? "type: float"
                                  : "type: double");
  }
  for (std::size_t bit = 0; bit + width <= 32 * words.size(); bit += width) {
    std::uint64_t bits = words[bit / 32].bits >> bit % 32 & ir::lowMask(width);
    if (width == 64) bits |= std::uint64_t{words[(bit / 32) + 1].bits} << 32U;
    lines.push_back(type == nullptr         ? fmt::format("{:X}", bits)
                    : ir::isFloatLike(type) ? fmt::format("{:f}", ir::floatFromBits(bits, width))
                    : ir::isSigned(type)    ? std::to_string(ir::signExtend(bits, width))
                                            : std::to_string(bits));
  }
  return lines;
}

/// The runner numbers a file's tests, disabled ones too.
std::vector<CheckLine> expectedBeside(const Program& source, const std::string& test) {
  std::size_t number = 0;
  for (const std::string& comment : commentsStarting(source.bytes, "")) {
    if (comment == "TEST" + test) break;
    const std::size_t word = comment.find("TEST");
    const bool isTest = word != std::string::npos &&
                        (word == 0 || comment.starts_with("DISABLE")) &&
                        !contains(comment, "TEST_");
    number += isTest ? 1 : 0;
  }
  std::string path = fmt::format("{}.{}.expected.txt", source.path, number);
  if (!isThere(path)) path = source.path + ".expected.txt";
  std::vector<CheckLine> checks;
  if (source.path.empty() || !isThere(path)) return checks;
  for (const std::string& line : split(trim(readFile(path)), '\n')) {
    checks.push_back({.pattern = std::string(trim(line)), .isNext = true, .isWhole = true});
  }
  return checks;
}

std::vector<CheckLine> checksOf(const Program& source, const std::string& test) {
  const std::string prefix = checkPrefixOf(test);
  if (!prefix.empty()) return checkLinesIn(source.bytes, prefix);
  return contains(test, "filecheck") ? std::vector<CheckLine>() : expectedBeside(source, test);
}

/// Whether every device that runs the test must give the same words, as the interpreter does.
bool hasOneResult(const ir::Module& module, const std::vector<oracle::Word>& words) {
  return std::ranges::all_of(words, [](oracle::Word word) { return word.undefined == 0; }) &&
         std::ranges::none_of(ir::descendants(*module.root()), [](const ir::Inst* inst) {
           const ir::Inst* builtIn = inst->decoration(ir::Op::Builtin);
           const bool varies =
               builtIn != nullptr && contains(builtIn->operand(0)->name(), "ubgroup");
           return varies || ir::info(inst->op()).typing == ir::Typing::External ||
                  inst->is(ir::Op::SpecConst) ||
                  (ir::isLanewise(inst->op()) &&
                   ir::isFloatLike(inst->operand(inst->operandCount() - 1)->type()));
         });
}

} // namespace

std::optional<oracle::Judgement> holdToTest(const Program& source, const ir::Module& module,
                                            const Bindings& bindings, bool isExact) try {
  using oracle::Verdict;
  const Setup setup = setupOf(source.bytes);
  // A finding says so where its input is more than buffers.
  if (!contains(setup.line, "COMPARE_COMPUTE") || contains(source.bytes, "// Also set "))
    return std::nullopt;
  const TestInput test = testInputOf(source.bytes, bindings);
  const std::vector<CheckLine> checks = checksOf(source, setup.line);
  if (checks.empty() || test.outputs.size() != 1 || !test.unread.empty()) return std::nullopt;
  const oracle::RunResult run = runDispatch(*module.roots().at(0), test.buffers, setup.workgroups);
  const auto output = run.output.find(test.outputs.front());
  if (output == run.output.end()) return std::nullopt;

  const std::vector<std::string> lines = printedLines(
      output->second,
      contains(setup.line, "-output-using-type") ? scalarIn(module, output->first) : nullptr);
  const CheckLine* failing = firstFailing(checks, lines);
  if (failing == nullptr) {
    return oracle::Judgement{.verdict = Verdict::Tested,
                             .detail = "the front end gives the test's expected values"};
  }
  constexpr std::size_t kShownLines = 16;
  const std::string detail = fmt::format(
      "the test expects {}`{}`, and its first snapshot prints {}{}", failing->isAbsent ? "no " : "",
      failing->pattern, fmt::join(std::span(lines).first(std::min(lines.size(), kShownLines)), " "),
      lines.size() > kShownLines ? " ..." : "");
  // Other devices have other layouts.
  const bool isFault =
      isExact && contains(setup.line, "-vk") && hasOneResult(module, output->second);
  return oracle::Judgement{.verdict = isFault ? Verdict::Mismatch : Verdict::Undecided,
                           .reason = oracle::Reason::ExpectedWords,
                           .detail = isFault ? detail : detail + "; a device may rightly differ"};
} catch (const ir::Error&) {
  return std::nullopt;
}

} // namespace passproof::fuzz::slang
