#include "passproof/fuzz/languages/slang/test_input.h"

#include <algorithm>
#include <cstdlib>
#include <optional>

#include <fmt/core.h>

#include "passproof/fuzz/languages/slang/outline.h"
#include "passproof/fuzz/languages/slang/setup.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/scalar.h"
#include "passproof/ir/walk.h"
#include "passproof/oracle/interpreter/interpreter.h"
#include "passproof/oracle/launch_keys.h"

namespace passproof::fuzz::slang {
namespace {

struct TestBuffer {
  std::string name;
  std::vector<std::uint32_t> words;
  bool isOutput = false;
};

/// An integer, or the bits of a float or, with an `h`, of a half.
std::uint32_t testWordOf(const std::string& literal, bool isNegative) {
  const bool isHexadecimal = literal.starts_with("0x") || literal.starts_with("0X");
  if (isHexadecimal || literal.find_first_of(".eEfh") == std::string::npos) {
    const std::uint64_t value = std::strtoull(literal.c_str(), nullptr, isHexadecimal ? 16 : 10);
    return static_cast<std::uint32_t>(isNegative ? 0 - value : value);
  }
  const double value = std::strtod(literal.c_str(), nullptr);
  return static_cast<std::uint32_t>(
      ir::floatToBits(isNegative ? -value : value, literal.ends_with('h') ? 16 : 32));
}

/// With a stride of 1 or 2, each value takes only that many bytes.
std::vector<std::uint32_t> packed(const std::vector<std::uint32_t>& values, std::uint64_t stride) {
  if (stride != 1 && stride != 2) return values;
  std::vector<std::uint32_t> words(((values.size() * stride) + 3) / 4);
  for (std::size_t index = 0; index < values.size(); ++index) {
    const std::uint32_t value = values[index] & ((1U << (8 * stride)) - 1);
    words[index * stride / 4] |= value << (8 * (index * stride % 4));
  }
  return words;
}

/// The options of a buffer, as in `data=[1 2.0 -3], stride=4, count=8`.
std::optional<std::vector<std::uint32_t>> contentsIn(const Outline& comment, Span options) {
  constexpr std::uint64_t kMostWords = 1U << 22U;
  const auto number = [&](std::string_view name) -> std::uint64_t {
    const std::size_t at = comment.find(options, name);
    return at == options.end ? 0 : testWordOf(std::string(comment.at(at + 2)), false);
  };
  if (comment.find(options, " random ") != options.end) return std::nullopt;
  std::vector<std::uint32_t> values;
  const std::size_t list = comment.find(options, " [ ");
  const Span data = list == options.end ? Span() : comment.inside(list);
  for (std::size_t index = data.begin; index < data.end; ++index) {
    if (isOneOf(comment.at(index), " - , ")) continue;
    if (comment.tokens()[index].kind != Token::Kind::Literal) return std::nullopt;
    values.push_back(testWordOf(comment.tokens()[index].text, comment.at(index - 1) == "-"));
  }
  std::vector<std::uint32_t> words = packed(values, number(" stride "));
  const std::uint64_t counted = ((number(" count ") * number(" stride ")) + 3) / 4;
  if (counted > kMostWords) return std::nullopt;
  words.resize(std::max<std::uint64_t>(words.size(), counted));
  return words;
}

/// Reads `: ubuffer(...):out,name=NAME` and `: set NAME = out ubuffer(...)`.
std::optional<TestBuffer> testBufferIn(const std::string& text) {
  const Outline comment(text);
  const Span all = {0, comment.tokens().size()};
  const std::size_t kind = comment.find(all, " ubuffer cbuffer ");
  if (comment.at(kind + 1) != "(" || comment.count("new", all) != 0) return std::nullopt;
  std::optional<std::vector<std::uint32_t>> words = contentsIn(comment, comment.inside(kind + 1));
  if (!words) return std::nullopt;
  Span name = {comment.find(all, " set name ") + 1, all.end};
  if (comment.at(name.begin) == "=") ++name.begin;
  name.end = comment.find(name, " = , ; ");
  return TestBuffer{.name = name.begin < name.end ? comment.textOf(name) : "",
                    .words = std::move(*words),
                    .isOutput = comment.find(all, " out ") != all.end};
}

bool involvesOthers(const ir::Module& module) {
  return std::ranges::any_of(ir::descendants(*module.root()), [](const ir::Inst* inst) {
    return inst->is(ir::Op::Barrier) || inst->is(ir::Op::Collective) || inst->is(ir::Op::Atomic);
  });
}

/// The built-in inputs of each invocation of a dispatch, up to `most` of them.
std::vector<oracle::Input> invocationsOf(const ir::Inst& entry,
                                         const std::array<std::uint32_t, 3>& workgroups,
                                         std::size_t most) {
  oracle::Interpreter interpreter(entry);
  const oracle::Interface& interface = interpreter.interfaceFor({});
  const std::array<std::uint32_t, 3>& size = interface.workgroupSize;
  std::vector<oracle::Input> invocations;
  while (invocations.size() < most) {
    oracle::Input builtins;
    std::uint64_t rest = invocations.size();
    std::uint64_t groupSize = 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      builtins["builtin.LocalInvocationId"].push_back(rest % std::max(size.at(axis), 1U));
      rest /= std::max(size.at(axis), 1U);
      groupSize *= std::max(size.at(axis), 1U);
    }
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto group = static_cast<std::uint32_t>(rest % workgroups.at(axis));
      rest /= workgroups.at(axis);
      builtins["builtin.WorkgroupId"].push_back(group);
      builtins["builtin.GlobalInvocationId"].push_back((group * size.at(axis)) +
                                                       builtins["builtin.LocalInvocationId"][axis]);
      builtins["builtin.NumWorkgroups"].push_back(workgroups.at(axis));
    }
    if (rest != 0) break;
    builtins["builtin.LocalInvocationIndex"].push_back(invocations.size() % groupSize);
    std::erase_if(builtins, [&](const auto& one) { return interface.find(one.first) == nullptr; });
    invocations.push_back(std::move(builtins));
  }
  return invocations;
}

} // namespace

std::string keyOf(const ir::slang::Imported::Binding& binding) {
  return fmt::format("{}.{}", binding.set, binding.binding);
}

TestInput testInputOf(std::string_view source, const Bindings& bindings) {
  TestInput input;
  std::vector<TestBuffer> buffers;
  for (const std::string& comment : commentsStarting(source, "TEST_INPUT")) {
    std::optional<TestBuffer> buffer = testBufferIn(comment);
    if (buffer) buffers.push_back(std::move(*buffer));
    if (!buffer) input.unread.push_back("//TEST_INPUT" + comment);
  }
  const auto isNamed = [&](const auto& binding) {
    return std::ranges::count(buffers, binding.name, &TestBuffer::name) != 0;
  };
  for (TestBuffer& buffer : buffers) {
    auto binding = std::ranges::find(bindings, buffer.name, &Bindings::value_type::name);
    if (binding == bindings.end()) {
      binding = std::ranges::find_if(bindings, [&](const auto& other) {
        return !isNamed(other) && !input.buffers.contains(keyOf(other)) &&
               !isOneOf(other.name, " globalParams entryPointParams ");
      });
    }
    if (binding == bindings.end()) continue;
    input.buffers[keyOf(*binding)] = std::move(buffer.words);
    if (buffer.isOutput) input.outputs.push_back(keyOf(*binding));
  }
  return input;
}

std::vector<oracle::Input> inputsToTry(std::string_view source, const ir::Module& module,
                                       const Bindings& bindings) try {
  constexpr std::size_t kInvocations = 8;
  const TestInput test = testInputOf(source, bindings);
  if (test.buffers.empty() || module.roots().empty()) return {};
  std::vector<oracle::Input> inputs =
      invocationsOf(*module.roots()[0], setupOf(source).workgroups, kInvocations);
  for (oracle::Input& input : inputs) input.insert(test.buffers.begin(), test.buffers.end());
  return inputs;
} catch (const ir::Error&) {
  // The oracle will meet the same trouble, and report it.
  return {};
}

oracle::RunResult runDispatch(const ir::Inst& entry, oracle::Input buffers,
                              const std::array<std::uint32_t, 3>& workgroups) {
  constexpr std::size_t kMostInvocations = 4096;
  std::vector<oracle::Input> invocations = invocationsOf(entry, workgroups, kMostInvocations + 1);
  if (invocations.size() > kMostInvocations) {
    throw ir::Unsupported(fmt::format("a dispatch of over {} invocations", kMostInvocations));
  }
  if (involvesOthers(entry.module())) {
    buffers[oracle::kDispatchKey].assign(workgroups.begin(), workgroups.end());
    return oracle::run(entry, buffers);
  }
  oracle::RunResult whole;
  for (oracle::Input& input : invocations) {
    input.insert(buffers.begin(), buffers.end());
    oracle::RunResult result = oracle::run(entry, input);
    if (result.status != oracle::RunResult::Status::Finished) return result;
    for (const auto& [key, words] : result.output) {
      std::vector<oracle::Word>& known = whole.output.try_emplace(key, words).first->second;
      std::vector<std::uint32_t>& bits = buffers[key];
      bits.resize(words.size());
      known.resize(words.size());
      for (std::size_t index = 0; index < words.size(); ++index) {
        // A word that this invocation left alone stays as undefined as it was.
        if (words[index] != oracle::Word{.bits = bits[index]}) known[index] = words[index];
        bits[index] = words[index].bits;
      }
    }
  }
  return whole;
}

} // namespace passproof::fuzz::slang
