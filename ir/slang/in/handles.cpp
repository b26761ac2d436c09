#include "passproof/ir/slang/in/handles.h"

#include <algorithm>

namespace passproof::ir::slang::in {

const Term* Handles::group(const std::vector<const Term*>& members) {
  if (std::ranges::all_of(members, [](const Term* member) { return member == nullptr; })) {
    return nullptr;
  }
  std::vector<const Term*> args = members;
  std::ranges::replace(args, nullptr, terms_.builtin("no handle"));
  return terms_.builtin("handles", std::move(args));
}

const Term* Handles::memberOf(const Term* group, std::uint32_t index) {
  if (group != nullptr && group->is("undefined")) return group;
  if (group == nullptr || !group->is("handles")) return nullptr;
  return (*group)[index]->is("no handle") ? nullptr : (*group)[index];
}

const Term* Handles::nonUniform(const Term* resource) {
  const Term* mark = terms_.builtin("non-uniform");
  if (resource == nullptr) return mark;
  if (resource->kind != Term::Kind::Resource) return resource;
  return terms_.intern({.kind = Term::Kind::Resource, .bits = resource->bits, .args = {mark}});
}

bool Handles::isNonUniform(const Term* handles) {
  if (handles == nullptr) return false;
  return handles->kind == Term::Kind::Resource ? !handles->args.empty()
                                               : handles->is("non-uniform");
}

const Term* Handles::newCell() {
  cells_.emplace_back();
  return terms_.intern({.kind = Term::Kind::Cell, .bits = cells_.size() - 1});
}

Handles::Cell& Handles::cellOf(const Term* cell) {
  if (cell == nullptr || cell->kind != Term::Kind::Cell) {
    throw Unsupported("a resource in a place that is chosen at run time");
  }
  return cells_[cell->bits];
}

const Term* Handles::cellAt(const Term* cell, std::uint32_t index) {
  const Term*& member = cellOf(cell).members[index];
  if (member == nullptr) member = newCell();
  return member;
}

const Term* Handles::load(const Term* cell, const Type& type) {
  if (!type.holdsHandles || cell == nullptr) return nullptr;
  if (type.shape == Type::Shape::Handle) return cellOf(cell).held;
  budget_.spend(type.count);
  std::vector<const Term*> members(type.count);
  for (std::uint32_t index = 0; index < type.count; ++index) {
    members[index] = load(cellAt(cell, index), type.member(index));
  }
  return group(members);
}

void Handles::store(const Term* cell, const Type& type, const Term* handles) {
  if (!type.holdsHandles) return;
  if (type.shape == Type::Shape::Handle) {
    const Term* stored = handles != nullptr ? handles : terms_.builtin("no handle");
    const Term*& held = cellOf(cell).held;
    if (stored->is("undefined")) return;
    if (held != nullptr && held != stored)
      throw Unsupported("a variable that changes its resource");
    held = stored;
    return;
  }
  budget_.spend(type.count);
  for (std::uint32_t index = 0; index < type.count; ++index) {
    store(cellAt(cell, index), type.member(index), memberOf(handles, index));
  }
}

} // namespace passproof::ir::slang::in
