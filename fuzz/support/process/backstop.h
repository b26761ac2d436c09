#pragma once

namespace passproof::fuzz {

/// Starts a thread that ends this process after Ctrl-C or SIGTERM, whatever the others are doing,
/// and leaves no children or scratch folders. A command that has called `deferInterrupts` first
/// gets most of a second to sum up, and then the exit code is 130. Any other dies of the signal.
/// The main thread must call this before it starts another.
void startBackstop();

/// For a command that has noticed the signal before the backstop did: unless interrupts are
/// deferred, the process dies of it.
void dieIfNotDeferred();

} // namespace passproof::fuzz
