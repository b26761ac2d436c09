#pragma once

#include <span>

#include "passproof/passes/pass.h"

namespace passproof::fuzz {

/// The whole `main` of a worker, the process that runs passes for passproof. It offers the built-in
/// passes and `ownPasses`. Name the program with `--exe`.
int serveWorker(std::span<const passes::Pass> ownPasses = {});

} // namespace passproof::fuzz
