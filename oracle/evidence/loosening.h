#pragma once

#include <string>

#include "passproof/oracle/evidence/changes.h"

namespace passproof::oracle {

/// Describes a change that gives a device more freedom: a looser flag, a weaker scope or order, a
/// collective operation under other control flow, or a new promise. Runs that agree say little of
/// those, since they try few of the things that a device may then do. Empty if there is none.
std::string looseningIn(const Changes& changes);
/// Whether `after` reads more of the memory that invocations share, and has changed a write to it.
bool mayWriteBack(const Changes& changes);

} // namespace passproof::oracle
