#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "passproof/ir/module.h"

namespace passproof::ir {

Inst* typeKind(Module& module);
Inst* voidType(Module& module);
Inst* boolType(Module& module);
Inst* intType(Module& module, unsigned width, bool isSigned);
Inst* u32Type(Module& module);
Inst* floatType(Module& module, unsigned width);
Inst* vectorType(Inst* scalar, unsigned lanes);
Inst* matrixType(Inst* column, unsigned columns);
Inst* arrayType(Inst* element, Inst* count);
Inst* arrayType(Inst* element, std::uint32_t count);
Inst* unsizedType(Inst* element);
Inst* ptrType(Inst* pointee, Space space = Space::Function);
Inst* funcType(Inst* result, InstSpan params);
/// The type of a witness that `conforming` implements `interface`.
Inst* tableType(Inst* interface, Inst* conforming);
Inst* anyType(Inst* interface);
Inst* idType(Inst* interface);
Inst* payloadType(Module& module, std::uint32_t words);
/// `scalar` with as many lanes as the scalar or vector type `shape`.
Inst* withLanesOf(Inst* scalar, Inst* shape);

// The queries below take any type, and see through lookups in known tables (see `resolve`).

/// The lane type of a vector; any other type itself.
Inst* scalarOf(Inst* type);
/// The lanes of a vector, else 1.
unsigned laneCount(Inst* type);
/// Of a scalar or of a vector's lanes; 1 for bool, 0 for any other type.
unsigned bitWidth(Inst* type);
bool isScalar(Inst* type);
/// These four hold for scalars and for vectors of them.
bool isBoolLike(Inst* type);
bool isIntLike(Inst* type);
bool isFloatLike(Inst* type);
bool isSigned(Inst* type);

/// Null if `type` is no pointer.
Inst* pointeeOf(Inst* type);
bool isPointerTo(Inst* type, Op pointee);
Space spaceOf(Inst* pointerType);

/// Of a function type.
Inst* resultOf(Inst* type);
std::vector<Inst*> paramsOf(Inst* type);

/// A struct's field or an interface's requirement, with generic arguments filled in.
struct Member {
  Inst* key;
  Inst* type;
};

/// Whether this is a struct, or a specialisation that yields one.
bool isStruct(Inst* type);
std::vector<Member> fieldsOf(Inst* type);
/// The element of a vector, matrix, array, id or payload; null for other types.
Inst* elementOf(Inst* type);
/// The number of fields or elements, when `type` is composite and that is a known constant.
std::optional<std::uint64_t> memberCount(Inst* type);
/// The type that a path of keys and indices leads to; null if the path does not fit.
Inst* typeAtPath(Inst* type, InstSpan path);

/// The requirements as seen through a value of a table or id type, in order.
std::vector<Member> requirementsOf(Inst* table);
/// The `Requirement` child with this key, or null. `interface` may be a specialisation.
Inst* findRequirement(Inst* interface, const Inst* key);
/// The value under `key` in a `Table` instruction, or null.
Inst* findEntry(const Inst& table, const Inst* key);
/// Whether this interface, or the interface of this table, id or existential type, is marked COM.
bool isCom(Inst* interfaceOrType);

} // namespace passproof::ir
