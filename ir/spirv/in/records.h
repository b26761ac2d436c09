#pragma once

#include "passproof/ir/builder.h"
#include "passproof/ir/spirv/in/definitions.h"

// What one shader of a ray-tracing or mesh pipeline gives the next is a *record* in a buffer of set
// 65534. So a payload that a shader does not declare stays as it was, and one that it wrote is
// still there after it has ended early.

namespace passproof::ir::spirv {

/// Puts a buffer on the binding that stands for this storage class.
void bindRecord(Inst* global, spv::StorageClass storage);

/// A payload or the attributes of a hit, in a private variable.
struct Record {
  Inst* variable;
  spv::StorageClass storage;
};

std::vector<Record> recordsOf(Definitions& definitions, const Stage& stage);
/// Sets the payload and the attributes that the stage is given, and fills its `handOver`.
void receiveRecords(std::span<const Record> records, Stage& stage, Builder& builder);
void handOverRecords(Stage& stage, Builder& builder);

} // namespace passproof::ir::spirv
