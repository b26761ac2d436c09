#pragma once

#include <string>
#include <string_view>

#include "passproof/fuzz/check/result.h"

// A result as bytes, between two processes of one program. They are never stored.

namespace passproof::fuzz {

std::string packResult(Result result);
Result unpackResult(std::string_view bytes);

} // namespace passproof::fuzz
