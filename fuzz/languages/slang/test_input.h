#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "passproof/ir/slang/import.h"
#include "passproof/oracle/run.h"

// Running a source as Slang's own test runner would, from its `//TEST_INPUT` comments.

namespace passproof::fuzz::slang {

using Bindings = std::vector<ir::slang::Imported::Binding>;

struct TestInput {
  /// By `SET.BINDING`.
  oracle::Input buffers;
  /// The keys of those that are marked `out`, in the comments' order.
  std::vector<std::string> outputs;
  /// The comments that give something other than a buffer of numbers.
  std::vector<std::string> unread;
};

/// A buffer goes to the binding of its name, and else to the first that is left.
TestInput testInputOf(std::string_view source, const Bindings& bindings);

std::string keyOf(const ir::slang::Imported::Binding& binding);

/// The inputs of the first few invocations of the test. None if the source has no test input.
std::vector<oracle::Input> inputsToTry(std::string_view source, const ir::Module& module,
                                       const Bindings& bindings);

/// Runs one invocation after another. Throws as `oracle::run` does, and `ir::Unsupported` if they
/// would have to wait for each other.
oracle::RunResult runDispatch(const ir::Inst& entry, oracle::Input buffers,
                              const std::array<std::uint32_t, 3>& workgroups);

} // namespace passproof::fuzz::slang
