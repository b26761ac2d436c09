#pragma once

#include <string>
#include <string_view>

#include "passproof/fuzz/compilers/compiler.h"
#include "passproof/fuzz/generator/byte_source.h"
#include "passproof/fuzz/languages/spirv/mutate/mutate.h"

// What passproof knows about spirv-opt's passes.

namespace passproof::fuzz {

/// The flag that a name of `-p`, or one that `--print-all` prints, stands for.
std::string flagForPass(const std::string& pass);
/// One name for a pass, whatever its argument and whichever of its names is used.
std::string plainPassName(std::string_view pass);
/// Whether the pass is meant to change behaviour or the interface, in a way that is not checked.
bool changesMeaning(std::string_view pass);
/// Says of each step what its pass was meant to change and to keep, on a command line with `flags`.
void markIntents(Compilation& compilation, const std::vector<std::string>& flags);

/// The passes that campaigns draw on, each with an argument if it needs one.
PassList fuzzablePasses();
/// A standard pipeline, a single pass, or several in any order; none of them is among `missing`.
PassList choosePasses(ByteSource source, const PassList& missing);
/// The kind of program that is likeliest to give these passes work.
Aim aimAt(const PassList& passes);
/// Such a program, with the passes.
Sample sampleFor(PassList passes, const GeneratorSettings& profile, const Draw& draw);

} // namespace passproof::fuzz
