#pragma once

#include <vector>

#include "passproof/oracle/interpreter/code.h"
#include "passproof/oracle/interpreter/crowd/launch.h"
#include "passproof/oracle/interpreter/observation.h"

// Carries words into a run and out of it.

namespace passproof::oracle {

class Program;

/// Lays out the observation's regions, and fills those that are buffers.
/// `shown` invocations get regions for their stage outputs.
void loadBuffers(const Interface& interface, const Input& input, std::uint32_t shown,
                 Observation& observation);

/// Puts every other input in one invocation's cells. Throws `ir::Error` if one does not fit.
void loadValues(Program& program, const Input& input, const Launch& launch,
                std::uint32_t invocation, std::vector<Cell>& cells);

/// Takes the stage outputs and the result from the cells of an invocation that has finished.
void storeResults(const Program& program, std::uint32_t invocation, const Cell* cells,
                  Observation& observation);

} // namespace passproof::oracle
