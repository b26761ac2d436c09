#pragma once

#include <string>

#include "passproof/fuzz/findings/folder.h"

// A finding's finding.json: the result object, with more keys.

namespace passproof::fuzz {

std::string recordOf(const StoredFinding& finding);
/// All of a finding but its programs and its path. Throws `ir::Error`.
StoredFinding parseRecord(const std::string& text);
/// Keeps the keys that this version does not know. Throws `ir::Error`.
std::string withMoreHits(const std::string& text, std::uint64_t hits);

} // namespace passproof::fuzz
