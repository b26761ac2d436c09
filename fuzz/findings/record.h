#pragma once

#include <map>
#include <string>

#include "passproof/fuzz/findings/folder.h"

// A finding's finding.json: the result object, with more keys.

namespace passproof::fuzz {

inline constexpr std::string_view kRecordName = "finding.json";

/// By the name of the file.
using Checksums = std::map<std::string, std::string>;

/// `files` are those that passproof writes beside it.
std::string recordOf(const StoredFinding& finding, const Checksums& files);
/// Of the files that passproof wrote. The record itself is among them if nobody has edited it. None
/// for a record that is damaged, or from before checksums.
Checksums checksumsInRecord(const std::string& bytes);
/// All of a finding but its programs and its path. Throws `ir::Error`.
StoredFinding parseRecord(const std::string& text);
/// Keeps the keys that this version does not know. Throws `ir::Error`.
std::string withMoreHits(const std::string& text, std::uint64_t hits);

} // namespace passproof::fuzz
