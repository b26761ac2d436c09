#pragma once

#include "passproof/oracle/interpreter/observation.h"
#include "passproof/oracle/interpreter/others.h"
#include "passproof/oracle/interpreter/textures.h"
#include "passproof/oracle/interpreter/workgroup_memory.h"

namespace passproof::oracle {

class Program;

/// What the invocations of one run have in common.
struct SharedState {
  /// Begins a run, with the input's buffers. The input and the observation must outlast it.
  void start(const Program& program, const Input& input, const RunSettings& runSettings,
             Observation& runObservation);

  RunSettings settings;
  /// Holds the buffers, the memory behind addresses, the effects, and the intervals that the cells
  /// of any invocation may refer to.
  Observation* observation = nullptr;
  WorkgroupMemory workgroup;
  Textures textures;
  Others others;
};

} // namespace passproof::oracle
