#pragma once

#include <string>

namespace passproof::fuzz::glsl {

/// The same shader, in which a front end can fold nothing: each number in a function's body goes
/// through a function that gives it back. It takes GLSL that has one statement on a line, and the
/// braces of each function on lines of their own.
std::string withConstantsHidden(const std::string& source);

} // namespace passproof::fuzz::glsl
