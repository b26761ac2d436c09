#include "passproof/fuzz/compilers/spirv_opt/instrumentation.h"

#include <vector>

#include <fmt/core.h>

#include "passproof/fuzz/support/text.h"
#include "passproof/ir/spirv/assembly.h"

namespace passproof::fuzz {

std::string linkedInstrumentationWarning() {
  // The build reads it off the library.
  constexpr std::string_view kSanitizers = PASSPROOF_SPIRV_INSTRUMENTATION;
  std::vector<std::string> lacking;
  if (!contains(kSanitizers, "fuzzer")) lacking.emplace_back("coverage to guide the engine");
  if (!contains(kSanitizers, "address")) lacking.emplace_back("sanitizer to catch memory errors");
  if (lacking.empty()) return {};
  return fmt::format("warning: the linked SPIRV-Tools {} is not instrumented: it has no {}. Build "
                     "one with -fsanitize=address,undefined,fuzzer-no-link, and name it in "
                     "CMAKE_PREFIX_PATH when you build passproof",
                     ir::spirv::linkedToolsVersion(), join(lacking, ", and no "));
}

} // namespace passproof::fuzz
