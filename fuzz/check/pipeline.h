#pragma once

#include "passproof/fuzz/check/expectation.h"
#include "passproof/fuzz/compilers/result.h"
#include "passproof/fuzz/languages/reader.h"
#include "passproof/oracle/oracle.h"

namespace passproof::fuzz {

/// As `Reader::prepareFor`.
void prepareReader(Reader& reader, const Program& input, const Compilation& compilation,
                   const ir::Module* first);

/// Gives each step of a compilation its verdict, up to the first fault, and the pipeline its own.
/// `first` is what `reader` made of `input`. Every module is also held to what is `expected`.
/// Under an `ir::TimeLimit`, it throws `ir::OutOfTime` only if no step has been reached.
Result judgePipeline(const Program& input, Reading first, const Compilation& compilation,
                     Reader& reader, oracle::Oracle& oracle,
                     const std::optional<Expectation>& expected = {});

} // namespace passproof::fuzz
