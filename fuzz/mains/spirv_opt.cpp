// The linked SPIRV-Tools optimiser as a process of its own, so that its crashes are contained. It
// takes the part of spirv-opt's command line that passproof uses, and leaves validating to that.

#include <fstream>
#include <iostream>
#include <iterator>
#include <string>
#include <vector>

#include <spirv-tools/optimizer.hpp>

#include "passproof/ir/spirv/assembly.h"

namespace {

struct Invocation {
  std::string input;
  std::string output;
};

/// Takes one argument that is neither a file nor a pass. False if it is none of these options.
bool takeOption(const std::string& flag, spvtools::Optimizer& optimizer,
                spvtools::OptimizerOptions& options) {
  const std::string value = flag.substr(flag.find('=') + 1);
  if (flag == "--print-all") {
    optimizer.SetPrintAll(&std::cerr);
  } else if (flag == "--skip-validation") {
    options.set_run_validator(false);
  } else if (flag == "--preserve-bindings") {
    options.set_preserve_bindings(true);
  } else if (flag == "--preserve-spec-constants") {
    options.set_preserve_spec_constants(true);
  } else if (flag.starts_with("--target-env=")) {
    spv_target_env environment{};
    if (!spvParseTargetEnv(value.c_str(), &environment)) return false;
    optimizer.SetTargetEnv(environment);
  } else {
    return false;
  }
  return true;
}

int optimise(const std::vector<std::string>& arguments) {
  spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
  optimizer.SetMessageConsumer(
      [](spv_message_level_t level, const char*, const spv_position_t&, const char* text) {
        std::cerr << (level <= SPV_MSG_ERROR ? "error: " : "warning: ") << text << '\n';
      });
  spvtools::OptimizerOptions options;
  Invocation files;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const std::string& argument = arguments[index];
    if (argument == "-o" && index + 1 < arguments.size()) {
      files.output = arguments[++index];
    } else if (!argument.starts_with('-')) {
      files.input = argument;
    } else if (!takeOption(argument, optimizer, options) &&
               !optimizer.RegisterPassFromFlag(argument)) {
      return 1;
    }
  }
  std::ifstream input(files.input, std::ios::binary);
  const std::vector<std::uint32_t> before =
      passproof::ir::spirv::wordsFromBytes(std::string(std::istreambuf_iterator<char>(input), {}));
  std::vector<std::uint32_t> after;
  if (!optimizer.Run(before.data(), before.size(), &after, options)) return 1;
  std::ofstream output(files.output, std::ios::binary);
  return output << passproof::ir::spirv::bytesFromWords(after) << std::flush ? 0 : 1;
}

} // namespace

int main(int argc, char** argv) {
  try {
    return optimise({argv + 1, argv + argc});
  } catch (const std::runtime_error& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
  }
}
