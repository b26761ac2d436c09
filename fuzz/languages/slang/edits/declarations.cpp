#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "passproof/fuzz/languages/slang/edits/edits.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz::slang {
namespace {

bool isEntryPoint(const Outline& source, const Item& item) {
  return source.hasAttribute(item, "shader") || source.hasAttribute(item, "numthreads");
}

bool takesBinding(const Outline& source, const Item& item) {
  if (item.place != Item::Place::File || source.at(item.name + 1) == "(") return false;
  for (std::size_t index = item.start; index < item.name && index < item.span.end; ++index) {
    const std::string_view word = source.at(index);
    if (isOneOf(word, " static struct interface typedef typealias extension ")) return false;
    if (word.ends_with("Buffer") || contains(word, "Texture") || word.starts_with("Sampler") ||
        isOneOf(word, " uniform cbuffer ParameterBlock ")) {
      return true;
    }
  }
  return false;
}

/// Without it, those after it would move to other bindings, and the input would not fit.
bool holdsBindingsInPlace(const Outline& source, const Item& item) {
  return takesBinding(source, item) && std::ranges::any_of(source.items(), [&](const Item& other) {
           return other.span.begin > item.span.begin && takesBinding(source, other) &&
                  !source.hasAttribute(other, "binding");
         });
}

/// A part of a list, with the comma that goes with it.
Span withComma(const std::vector<Span>& parts, std::size_t index) {
  if (index != 0) return {parts[index - 1].end, parts[index].end};
  return {parts[0].begin, parts.size() > 1 ? parts[1].begin : parts[0].end};
}

/// The lists in parentheses that follow a name, wherever it is declared or called.
std::vector<std::vector<Span>> listsAfter(const Outline& source, std::string_view name) {
  std::vector<std::vector<Span>> lists;
  for (std::size_t index = 0; index < source.tokens().size(); ++index) {
    if (source.at(index) != name) continue;
    const std::size_t open = source.afterGenerics(index + 1);
    if (source.at(open) == "(") lists.push_back(source.listIn(source.inside(open)));
  }
  return lists;
}

void dropEachOf(SourceEdits& edits, const std::vector<Span>& parts) {
  for (std::size_t index = parts.size(); index-- != 0;)
    edits.push_back({{withComma(parts, index)}});
}

/// Each field of a struct, together with its value wherever the struct is made by name.
void dropConstructedFields(SourceEdits& edits, const Outline& source, const Item& type) {
  std::vector<Item> fields;
  for (const Item& item : source.items()) {
    const bool isMember = item.place == Item::Place::Type && item.span.begin > type.span.begin &&
                          item.span.end < type.span.end;
    if (isMember && isOneOf(source.at(item.name + 1), " ; [ ") &&
        !isOneOf(source.at(item.start), " static typealias typedef ")) {
      fields.push_back(item);
    }
  }
  const std::vector<std::vector<Span>> lists = listsAfter(source, source.nameOf(type));
  for (std::size_t index = fields.size(); index-- != 0;) {
    SourceEdit edit = {{fields[index].span}};
    for (const std::vector<Span>& list : lists) {
      if (list.size() == fields.size()) edit.push_back({withComma(list, index)});
    }
    if (edit.size() > 1) edits.push_back(std::move(edit));
  }
}

void dropConformances(SourceEdits& edits, const Outline& source, const Item& item) {
  const Span head = {item.start, source.find({item.start, item.span.end}, " { ; = ")};
  const std::size_t colon = source.find(head, " : where ");
  if (item.place == Item::Place::Body || colon == head.end) return;
  edits.push_back({{{colon, head.end}}});
  const std::vector<Span> bases = source.listIn({colon + 1, head.end});
  if (bases.size() > 1) dropEachOf(edits, bases);
}

} // namespace

bool isUnused(const Outline& source, const Item& item) {
  const std::string_view name = source.nameOf(item);
  return item.place == Item::Place::File && !name.empty() && !isEntryPoint(source, item) &&
         source.count(name, {0, source.tokens().size()}) == source.count(name, item.span) &&
         !holdsBindingsInPlace(source, item);
}

SourceEdits dropUnusedDeclarations(const Outline& source) {
  SourceEdits edits;
  for (const Item& item : std::views::reverse(source.items())) {
    if (isUnused(source, item)) edits.push_back({{item.span}});
  }
  return edits;
}

SourceEdits dropOtherDeclarations(const Outline& source) {
  std::map<std::string_view, unsigned> declared;
  unsigned entryPoints = 0;
  for (const Item& item : source.items()) {
    if (item.place == Item::Place::File) ++declared[source.nameOf(item)];
    entryPoints += isEntryPoint(source, item) ? 1 : 0;
  }
  SourceEdits edits;
  for (const Item& item : std::views::reverse(source.items())) {
    if (item.place != Item::Place::File || takesBinding(source, item)) continue;
    const std::string_view name = source.nameOf(item);
    if (isEntryPoint(source, item) ? entryPoints > 1 : name.empty() || declared[name] > 1) {
      edits.push_back({{item.span}});
    }
  }
  return edits;
}

SourceEdits dropMembers(const Outline& source) {
  std::map<std::string_view, SourceEdit> namesakes;
  SourceEdits alone;
  for (const Item& item : source.items()) {
    if (item.place != Item::Place::Type) continue;
    namesakes[source.nameOf(item)].push_back({item.span});
    // A field that a method names has to stay.
    const bool isField = isOneOf(source.at(item.name + 1), " ; [ ");
    if (!isField || source.count(source.nameOf(item), item.scope) <= 1)
      alone.push_back({{item.span}});
  }
  // A requirement can go only together with all that meet it.
  SourceEdits edits;
  for (const auto& [name, edit] : namesakes) {
    if (!name.empty() && edit.size() > 1) edits.push_back(edit);
  }
  for (const Item& item : source.items()) {
    if (source.nameOf(item).empty() || source.at(item.name - 1) != "struct") continue;
    dropConstructedFields(edits, source, item);
  }
  edits.insert(edits.end(), alone.rbegin(), alone.rend());
  return edits;
}

SourceEdits dropParameters(const Outline& source) {
  SourceEdits edits;
  std::set<std::pair<std::string_view, std::size_t>> seen;
  for (const Item& item : source.items()) {
    const std::size_t open = source.afterGenerics(item.name + 1);
    if (source.nameOf(item).empty() || source.at(open) != "(") continue;
    const std::vector<Span> parameters = source.listIn(source.inside(open));
    if (!seen.emplace(source.nameOf(item), parameters.size()).second) continue;
    const std::vector<std::vector<Span>> lists = listsAfter(source, source.nameOf(item));
    for (std::size_t index = parameters.size(); index-- != 0;) {
      const std::size_t name = source.find(parameters[index], " [ : = ") - 1;
      if (source.count(source.at(name), {source.after(open), item.span.end}) != 0) continue;
      SourceEdit& edit = edits.emplace_back();
      for (const std::vector<Span>& list : lists) {
        if (list.size() == parameters.size()) edit.push_back({withComma(list, index)});
      }
    }
  }
  return edits;
}

SourceEdits dropTrimmings(const Outline& source) {
  SourceEdits edits;
  for (const Item& item : source.items()) {
    for (std::size_t index = item.span.begin; index < item.start; index = source.after(index)) {
      const Item attribute{.span = {index, source.after(index)}, .start = source.after(index)};
      if (!isEntryPoint(source, attribute) && !source.hasAttribute(attribute, "binding")) {
        edits.push_back({{attribute.span}});
      }
    }
    dropConformances(edits, source, item);
    const std::size_t open = source.find(item.span, " { ");
    if (open != item.span.end && source.count("enum", {item.start, open}) != 0) {
      dropEachOf(edits, source.listIn(source.inside(open)));
    }
  }
  for (std::size_t index = 1; index < source.tokens().size(); ++index) {
    if (isOneOf(source.at(index), " public internal private inline in inout precise ")) {
      edits.push_back({{{index, index + 1}}});
    }
    if (source.at(index) == "{" && isOneOf(source.at(index - 1), " = return , ( ")) {
      dropEachOf(edits, source.listIn(source.inside(index)));
    }
  }
  return edits;
}

} // namespace passproof::fuzz::slang
