// The text reader takes or refuses any bytes, and what it takes prints as text that it takes again.

#include <cstdint>
#include <optional>

#include "passproof/ir/error.h"
#include "passproof/ir/text.h"
#include "passproof/ir/verify.h"

namespace {

std::optional<std::string> reprinted(std::string_view source) {
  using namespace passproof;
  try {
    const ir::Module module = ir::parse(source);
    ir::verify(module);
    return ir::print(module);
  } catch (const ir::Error&) {
    return std::nullopt;
  }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (const auto text = reprinted({reinterpret_cast<const char*>(data), size})) {
    PASSPROOF_ASSERT(reprinted(*text) == text);
  }
  return 0;
}
