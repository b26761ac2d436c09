#pragma once

#include "passproof/fuzz/generator/byte_source.h"
#include "passproof/fuzz/generator/generate.h"

namespace passproof::fuzz::aimed {

/// The program that `GeneratorSettings::topic` describes.
ir::Module generate(ByteSource source, Topic topic, std::uint32_t size);

} // namespace passproof::fuzz::aimed
