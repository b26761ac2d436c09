#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "passproof/ir/inst.h"

// How IR maps onto the forms that Slang has. The generator asks here what it may write.

namespace passproof::ir::slang::out {

// The first operand of a `written` decoration. docs/slang-source.md gives each one's shape.
inline constexpr std::string_view kEnumForm = "enum";
inline constexpr std::string_view kOptionalForm = "optional";
inline constexpr std::string_view kExtensionForm = "extension";
inline constexpr std::string_view kStaticForm = "static";
inline constexpr std::string_view kPropertyForm = "property";
inline constexpr std::string_view kInlineForm = "inline";

void markForm(Inst* definition, std::string_view form, InstSpan operands = {});
/// The decoration, or null. With `subject`, only one whose first further operand that is.
const Inst* findForm(const Inst& definition, std::string_view form, const Inst* subject = nullptr);

[[noreturn]] void refuse(const std::string& construct, const Inst* place = nullptr);

bool isEnum(Inst* type);
/// The `T` of an existential that stands for `Optional<T>`; null for any other type.
Inst* optionalContent(Inst* type);

/// Whether this is the type inside an existential, or an associated type of that. Slang has no name
/// for it, so its values are held as existentials again.
bool isOpened(Inst* type);
bool mentions(const Inst& value, const Inst& part);
bool mentionsOpened(Inst* type);
/// Whether Slang can still tell that a call fits, once it has forgotten which opened types are one.
bool isCallable(Inst* callee);

/// The parameters of all the generics around a definition, outermost first. A table has no
/// identity of its own, so it goes without the types and numbers that it does not use.
std::vector<Inst*> genericParamsOf(const Inst& definition);

enum class Receiver : unsigned char { None, Value, Mutating };
/// How a method of an interface takes the conforming value.
Receiver receiverOf(const Inst& requirement);
/// The `Requirement` that a `lookup` names.
const Inst& requirementOf(const Inst& lookup);
bool isProperty(const Inst& requirement);
/// The resolved type that a table is about.
Inst* conformerOf(const Inst& table);
/// The one table entry as which a function is written, or null for a free function.
const Inst* homeEntryOf(const Inst& func);

} // namespace passproof::ir::slang::out
