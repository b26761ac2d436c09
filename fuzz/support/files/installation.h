#pragma once

#include <string>
#include <string_view>

// What comes with this program. A build tree and an installation are laid out alike.

namespace passproof::fuzz {

/// $PASSPROOF_WORKER, as the command line of a user's passes sets it, or else passproof's own.
std::string defaultWorker();

/// The word that runs this program again with the same worker, for commands to paste.
std::string ownCommand();

/// The path of `share/passproof/NAME`. Throws `ir::Error` if it is missing.
std::string requireData(std::string_view name);

} // namespace passproof::fuzz
