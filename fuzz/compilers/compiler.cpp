#include "passproof/fuzz/compilers/compiler.h"

#include "passproof/fuzz/languages/language.h"
#include "passproof/fuzz/languages/spirv/mutate/mutate.h"

namespace passproof::fuzz {

ByteSource Draw::source() const {
  if (!bytes) return ByteSource({}, seed);
  const std::span raw(reinterpret_cast<const std::uint8_t*>(bytes->data()), bytes->size());
  return ByteSource(raw).split(raw.size());
}

Program Compiler::generate(const PassList& /*passes*/, std::span<const std::uint8_t> bytes) const {
  const Traits own = traits();
  if (own.format == Format::Spirv) return generateSpirv(bytes, own.profile);
  return languageOf(Format::Ir).from(fuzz::generate(bytes, own.profile));
}

EngineTarget Compiler::engineTarget() const {
  throw UsageError("an engine needs the compiler in its own process: use `--exe linked` with no "
                   "flags after `--`, or `--engine random`");
}

PassList Compiler::passesFor(const PassList& named) const {
  PassList passes = named.empty() ? traits().defaultPasses : named;
  const PassList more = info().passesInFlags;
  passes.insert(passes.end(), more.begin(), more.end());
  return passes;
}

} // namespace passproof::fuzz
