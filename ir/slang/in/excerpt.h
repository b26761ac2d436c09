#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "passproof/ir/slang/in/program.h"
#include "passproof/ir/spirv/reader.h"

namespace passproof::ir::slang::in {

/// A few SPIR-V instructions on a snapshot's values. The SPIR-V importer translates them, so that
/// they mean the same in a snapshot as in the SPIR-V that is made from it.
class Excerpt {
public:
  using Id = spirv::Id;
  using Words = std::vector<std::uint32_t>;

  Excerpt(Program& program, Values& values);

  Id newId() { return next_++; }
  Id idOf(const Value& value);
  Id typeOf(const Type& type);
  /// A word that is right for this number both as a literal and as the id of a constant.
  Id number(std::uint32_t value);
  Id glslSet();
  /// The four lanes in which an image of such texels is read.
  Id sampledTypeOf(const Type& texel);
  Id imageTypeOf(const Value& texture);

  /// The type of what an id names.
  [[nodiscard]] Id typeOfId(Id id) const;
  void add(spv::Op opcode, const Words& operands);
  /// Adds an instruction that has a result, and gives that.
  Id compute(spv::Op opcode, Id type, Words operands);
  /// Finds or adds a type.
  Id declare(spv::Op opcode, const Words& operands);
  /// The first lanes of four that were sampled, as a `texel`; and the reverse.
  Id narrow(Id sampled, const Type& texel);
  Id widen(const Value& texel);

  /// Adds it all at the builder's place. Gives the value of `result`, unless that is 0.
  Value finish(Id result, const Type& type);

private:
  Id bind(Id type, Inst* value, std::optional<Id> id = std::nullopt);
  Id scalarTypeOf(Inst* scalar);
  Id descriptorOf(const Value& handle);
  Id converted(Id value, Inst* from, Inst* to, std::uint32_t lanes);

  Program& program_;
  Values& values_;
  Id next_;
  Words declarations_;
  /// An `OpUndef` for each of `given_`, and then the instructions.
  Words operands_;
  Words code_;
  std::vector<Inst*> given_;
  std::map<std::pair<spv::Op, Words>, Id> types_;
  std::map<Id, Id> typesOfIds_;
};

/// The type of the texels of a texture or a subpass input.
const Type& texelOf(Context& context, const Type& texture);

} // namespace passproof::ir::slang::in
