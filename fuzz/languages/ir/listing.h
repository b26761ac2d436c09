#pragma once

#include "passproof/fuzz/languages/program.h"
#include "passproof/fuzz/languages/shape/listing.h"

namespace passproof::fuzz {

/// As `Language::shape`.
std::optional<Listing> listingOfIr(const Program& program);

/// As `Language::without`.
std::optional<Program> irWithout(const Program& program, const std::set<std::string>& names);

} // namespace passproof::fuzz
