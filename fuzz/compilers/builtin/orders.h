#pragma once

#include <span>

#include "passproof/fuzz/compilers/builtin/protocol/protocol.h"
#include "passproof/fuzz/compilers/sample.h"

// Which of a worker's passes a campaign runs, and on what. Passes that are `named` are run as they
// are. Otherwise each pass comes after whatever it takes to meet its needs.

namespace passproof::fuzz {

/// Makes `passes` end with `lower` and `emit`.
PassList endingInSpirv(PassList passes);

/// A long order that has each of a user's own passes, and ends in SPIR-V.
PassList wholeOrder(std::span<const PassInfo> offered, const PassList& named, ByteSource source);

/// For a small size, a few passes and a program on their topic. For a large one, a long order
/// and a program that has a bit of everything. Only at the largest does that end in SPIR-V.
Sample aimedSample(std::span<const PassInfo> offered, const PassList& named, const Draw& draw);

/// The passes in a `; passes:` comment of IR text.
PassList passesInComment(const Program& program);

/// A mutant of IR text, and a few passes. Most often those start with the ones in its comment.
Sample mutantSample(std::span<const PassInfo> offered, const Program& model, const PassList& named,
                    const Draw& draw);

} // namespace passproof::fuzz
