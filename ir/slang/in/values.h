#pragma once

#include <cstdint>
#include <vector>

#include "passproof/ir/builder.h"
#include "passproof/ir/slang/in/context.h"
#include "passproof/ir/slang/in/layout.h"

namespace passproof::ir::slang::in {

/// A value of the run. `inst` has the type's IR type; a pointer's may lead to a buffer's layout.
struct Value {
  const Type* type = nullptr;
  Inst* inst = nullptr;
  /// See handles.h.
  const Term* handles = nullptr;
};

/// Builds and takes apart values at one place. It refuses what does not fit, rather than build
/// something malformed.
class Values {
public:
  Values(Context& context, Place place) : context_(context), builder_(place) {}

  [[nodiscard]] Builder& builder() { return builder_; }
  [[nodiscard]] Context& context() const { return context_; }

  Value zero(const Type& type);
  Value undefined(const Type& type);
  Value nothing() { return zero(context_.types.named("Void")); }
  Value word(std::uint32_t bits);
  Value truth(bool value);

  Value member(const Value& composite, std::uint32_t index);
  std::vector<Value> members(const Value& composite);
  Value element(const Value& list, const Value& index);
  Value withElement(const Value& list, const Value& index, const Value& element);
  /// Converts each member.
  Value assemble(const Type& type, const std::vector<Value>& members);
  /// One value in every element, at every depth.
  Value fill(const Type& type, const Value& element);
  Value select(const Value& condition, const Value& ifTrue, const Value& ifFalse);

  /// The same value as another type that Slang uses for it: one with another sign or name, a
  /// storage form, or words that hold it packed.
  Value convert(const Value& value, const Type& type);
  /// Converts numbers as a cast in the source does, lane by lane.
  Value cast(const Value& value, const Type& type);
  /// Through the bytes of Slang's natural layout. Those that `value` lacks are zero.
  Value reinterpret(const Value& value, const Type& type);

  /// Makes the run undefined, so that its input is not compared. `name` shows in the message.
  void leaveOutIf(Inst* condition, std::string name);

  Value variable(const Type& pointee);
  Value addressOf(const Value& pointer, std::uint32_t index);
  Value addressOf(const Value& pointer, const Value& index);
  Value load(const Value& pointer);
  void store(const Value& pointer, const Value& value);

  // addresses.cpp. A pointer into memory that is reached by address is a 64-bit integer.
  /// The pointer that an `Address` stands for.
  Value follow(const Value& address);
  Value pointerAt(Inst* address, const Type& pointee, Packing packing, bool isCoherent);
  /// So many of its pointees further on.
  Value advance(const Value& pointer, const Value& count);

private:
  Value resourceIn(const Value& array, const Value& index);
  Value stepByAddress(const Value& pointer, const Value& index);
  Value loadByAddress(const Value& pointer);
  void storeByAddress(const Value& pointer, const Value& value);
  Inst* stepInto(const Type& type, std::uint32_t index);
  Inst* indexFrom(const Value& index);
  Value step(const Value& pointer, const Type& member, Inst* path, const Term* cell);
  Inst* castLanes(Inst* value, Inst* type);

  Context& context_;
  Builder builder_;
};

/// Whether it points into memory that is reached by address.
bool isByAddress(const Value& pointer);
/// Refuses unless `value` is a pointer.
const Type& pointeeOf(const Value& value);
/// Refuses unless `value` is data.
Inst* dataOf(const Value& value);

} // namespace passproof::ir::slang::in
