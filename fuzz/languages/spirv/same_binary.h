#pragma once

#include <string_view>

// Whether a compiler gave back the SPIR-V binary that it was given. `input` is valid, and `output`
// may be any bytes.

namespace passproof::fuzz {

/// Each tool signs the header, and may work out the id bound afresh. Nothing else may differ, and
/// the bound must still hold.
bool isSameBinary(std::string_view input, std::string_view output);

/// The same, but its ids may have other numbers.
bool isSameButForIds(std::string_view input, std::string_view output);

} // namespace passproof::fuzz
