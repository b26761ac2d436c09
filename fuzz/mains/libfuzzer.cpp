#include "passproof/fuzz/engine/engine.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return passproof::fuzz::fuzzOneInput({data, size});
}
