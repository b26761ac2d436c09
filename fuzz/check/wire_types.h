#pragma once

#include "passproof/fuzz/compilers/result.h"
#include "passproof/fuzz/support/wire.h"

// Lets a result and its parts go between processes.

PASSPROOF_WIRE(passproof::oracle::Word, bits, undefined)
PASSPROOF_WIRE(passproof::oracle::NamedValue, key, name, type, value)
PASSPROOF_WIRE(passproof::oracle::Explanation, where, keys, input, before, after)
PASSPROOF_WIRE(passproof::oracle::Counterexample, input, before, after, afterUb, explanation)
PASSPROOF_WIRE(passproof::oracle::Judgement, verdict, reason, detail, entry, counterexample, bound,
               inputsTried, undefinedOutputs)
PASSPROOF_WIRE(passproof::oracle::ValidatorSettings, targetEnv, flags)
PASSPROOF_WIRE(passproof::fuzz::ValidatorInfo, path, version, settings)
PASSPROOF_WIRE(passproof::fuzz::CompilerInfo, name, path, version, flags, flagsWithPasses,
               passesInFlags)
PASSPROOF_WIRE(passproof::fuzz::Program, format, bytes, path)
PASSPROOF_WIRE(passproof::fuzz::Cause, kind, words)
PASSPROOF_WIRE(passproof::fuzz::Step, pass, judgement, changed, bridged)
PASSPROOF_WIRE(passproof::fuzz::Result, file, afterFile, compiler, validator, passes, judgement,
               pass, step, steps, plannedSteps, note, outputShowsWork, original, before, after,
               intermediate, log, cause, laterPasses)
