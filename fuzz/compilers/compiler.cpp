#include "passproof/fuzz/compilers/compiler.h"

#include "passproof/fuzz/languages/ir/mutant.h"
#include "passproof/fuzz/languages/language.h"
#include "passproof/fuzz/languages/spirv/mutate/mutate.h"

namespace passproof::fuzz {

Sample Compiler::sample(const PassList& named, const Draw& draw) {
  const Traits own = traits();
  Sample sample{.passes = choose(named, draw)};
  const std::vector<std::uint8_t> bytes = bytesFromSeed(draw.seed);
  sample.program = own.format == Format::Spirv
                       ? generateSpirv(bytes, own.profile)
                       : languageOf(Format::Ir).from(generate(bytes, own.profile));
  return sample;
}

Sample Compiler::sampleLike(const Program& model, const PassList& named, const Draw& draw) {
  Sample sample{.passes = choose(named, draw)};
  std::vector<std::uint8_t> bytes;
  if (model.format == Format::Ir) {
    sample.module = std::make_shared<ir::Module>(mutantOfIr(model, draw.forProgram(bytes)));
  } else {
    sample.program = mutantOf(model, draw.forProgram(bytes)).value_or(model);
  }
  return sample;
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
