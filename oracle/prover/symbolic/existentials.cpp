#include "passproof/oracle/prover/symbolic/existentials.h"

#include <algorithm>
#include <optional>

#include "passproof/oracle/prover/symbolic/typed_values.h"
#include "passproof/oracle/prover/terms/give_up.h"

namespace passproof::oracle::prover {
namespace {

void requireNumber(const Type& payloadLeaf) {
  if (payloadLeaf.isScalar()) return;
  throw GiveUp(Reason::Unsupported, "a payload that holds more than numbers and tables");
}

/// `word` holds its fields so far, from the bottom.
void padTo(Graph& graph, Scalar& word, unsigned width) {
  const unsigned used = graph.width(word.bits);
  if (used >= width) return;
  const Scalar padding = undefinedScalar(graph, width - used);
  word = used == 0 ? padding : concatScalars(graph, word, padding);
}

void appendField(Graph& graph, Scalar& word, unsigned at, Scalar field) {
  padTo(graph, word, at);
  word = at == 0 ? field : concatScalars(graph, word, field);
}

} // namespace

Value Existentials::makeAny(const Site& site) {
  const Static& type = *site.operandType(0).identity;
  const Value contents = site.operand(0);
  const std::vector<Meaning> tables = meanings_.of(site.operand(1).at(0), site.operandType(1));
  std::optional<Scalar> result;
  for (const Meaning& table : tables) {
    if (table.value == nullptr) {
      // This is undefined behaviour only in `before`, so it is never proved.
      if (graph_.both(table.guard, path_.condition()) == kFalse) continue;
      throw GiveUp(Reason::Unsupported, "an existential made without a table");
    }
    const Static* opened = statics_.opened(type, *table.value);
    Scalar leaf = handleOf(graph_, opened);
    leaf.box = boxes_.add({.variants = {{opened, contents}}});
    result = result ? boxes_.choose(table.guard, leaf, *result) : leaf;
  }
  return {result.value()};
}

Value Existentials::valueOf(const Site& site) {
  const Scalar existential = site.operand(0).at(0);
  const Type& type = site.type();
  std::optional<Value> result;
  for (const Meaning& meaning : meanings_.of(existential, site.operandType(0))) {
    if (meaning.value == nullptr) path_.hazard(meaning.guard);
    // The type was bound to this existential, so other types are off the path.
    if (meaning.value == nullptr || meaning.value->operands[0] != type.identity) continue;
    const Value& contents = variantOf(graph_, boxes_[existential].variants, meaning.value);
    result = result ? boxes_.choose(meaning.guard, contents, *result) : contents;
  }
  if (!result) throw GiveUp(Reason::Unsupported, "an existential of another type at run time");
  return *result;
}

Value Existentials::hasValue(const Site& site) {
  return {fromStored(graph_, site.scalarOperand(0), 1)};
}

Value Existentials::assumeType(const Site& site) {
  if (&site.operandType(0) != &site.type()) throw Trap();
  return site.operand(0);
}

Value Existentials::pack(const Site& site) {
  if (site.operandType(0).naturalSize > site.type().naturalSize) throw Trap();
  const Value source = site.operand(0);
  Value words(site.type().leafCount);
  std::size_t index = 0;
  for (const Leaf& leaf : naturalLeaves(site.operandType(0))) {
    const Scalar field = packLeaf(path_.narrow(source[index++]), *leaf.type);
    const unsigned size = graph_.width(field.bits);
    for (unsigned low = 0; low < size; low += 32) {
      appendField(graph_, words.at(leaf.offset / 4 + low / 32), leaf.offset % 4 * 8,
                  extractScalar(graph_, field, low, std::min(size, 32U)));
    }
  }
  for (Scalar& word : words) padTo(graph_, word, 32);
  return words;
}

Scalar Existentials::packLeaf(Scalar leaf, const Type& type) {
  if (type.is(ir::Op::TableType)) {
    const Scalar id = meanings_.idOf(leaf);
    return concatScalars(graph_, id, {graph_.zero(32), id.undefined});
  }
  requireNumber(type);
  return toStored(graph_, leaf);
}

Value Existentials::unpack(const Site& site) {
  if (site.type().naturalSize > site.operandType(0).naturalSize) throw Trap();
  const Value words = site.operand(0);
  Value result;
  for (const Leaf& leaf : naturalLeaves(site.type())) result.push_back(unpackLeaf(words, leaf));
  return result;
}

Scalar Existentials::unpackLeaf(const Value& words, const Leaf& leaf) {
  const auto word = [&](unsigned index) { return path_.narrow(words.at(leaf.offset / 4 + index)); };
  Scalar field = word(0);
  if (leaf.type->is(ir::Op::TableType)) return unpackTable(exposed(graph_, field), *leaf.type);
  requireNumber(*leaf.type);
  const unsigned width = leaf.type->width;
  if (width == 64) field = concatScalars(graph_, field, word(1));
  field = extractScalar(graph_, field, leaf.offset % 4 * 8, storedWidth(width));
  return fromStored(graph_, field, width);
}

Scalar Existentials::unpackTable(Scalar id, const Type& type) {
  Term table = graph_.zero(kHandleWidth);
  for (const Meaning& meaning : meanings_.tablesOf(id.bits, *type.identity->operands[0])) {
    table = graph_.choose(meaning.guard, handleOf(graph_, meaning.value).bits, table);
  }
  return {table, undefinedIf(graph_, graph_.nonZero(id.undefined), graph_.zero(32))};
}

} // namespace passproof::oracle::prover
