#include "passproof/fuzz/languages/ir/mutant.h"

#include "passproof/fuzz/generator/edits/mutate.h"
#include "passproof/ir/text.h"
#include "passproof/ir/verify.h"

namespace passproof::fuzz {

ir::Module mutantOfIr(const Program& text, ByteSource source) {
  ir::Module module = ir::parse(text.bytes);
  ir::verify(module);
  // One program is the model for many, which a single round would soon repeat.
  for (std::uint32_t rounds = source.pick({1U, 1U, 2U, 3U}); rounds > 0; --rounds)
    mutate(module, source);
  return module;
}

} // namespace passproof::fuzz
