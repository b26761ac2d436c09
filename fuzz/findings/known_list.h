#pragma once

#include <string>
#include <string_view>
#include <vector>

// The text of a known list. Its readers throw `UsageError`, and its writer `ir::Error`.

namespace passproof::fuzz {

/// Less the header, which a list that was written by hand may lack.
std::vector<std::string> linesOfList(const std::string& list);
/// The folders of the findings that a line names; none for a comment or a blank line.
std::vector<std::string> findingsOnLine(const std::string& list, std::string_view line);

/// The name of the folder beside a list that holds its findings. It is made from the list's own,
/// less any character that would not read back from a line.
std::string storeOfList(const std::string& list);
void writeList(const std::string& list, std::vector<std::string> lines);

} // namespace passproof::fuzz
