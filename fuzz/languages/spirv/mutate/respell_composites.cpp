// Other ways to put composites together and to take them apart.

#include <algorithm>
#include <numeric>

#include "passproof/fuzz/languages/spirv/mutate/edits.h"

namespace passproof::fuzz::spirv_edits {
namespace {

using spv::Op;

constexpr std::uint32_t kMostInserted = 6;

Words shuffledRange(ByteSource& source, std::uint32_t count) {
  Words order(count);
  std::iota(order.begin(), order.end(), 0);
  for (std::uint32_t left = count; left > 1; --left) {
    std::swap(order[left - 1], order[source.below(left)]);
  }
  return order;
}

/// A vector that holds some lanes of interest, and where each of them is.
struct Scattered {
  Id vector;
  Number number;
  Words places;
};

/// Shuffles `from` with some other vector, so that the lanes of interest go to `places`.
Scattered scatter(Editor& editor, const Scattered& from, std::uint32_t lanes, const Words& places) {
  constexpr std::uint32_t kUndefinedLane = 0xffffffff;
  ByteSource& source = editor.source;
  Number otherNumber = from.number;
  Id other = from.vector;
  if (source.percent(60)) {
    otherNumber.lanes = source.between(2, 4);
    const Id type = editor.type(otherNumber);
    const Words atHand = editor.valuesAtHand(type);
    other = source.percent(30) ? editor.undefined(type) : editor.null(type);
    if (!atHand.empty()) other = source.pick(atHand);
  }
  const bool comesSecond = source.percent(50);
  Words operands = comesSecond ? Words{other, from.vector} : Words{from.vector, other};
  for (std::uint32_t lane = 0; lane < lanes; ++lane) {
    const std::uint32_t any = source.below(from.number.lanes + otherNumber.lanes);
    operands.push_back(source.percent(15) ? kUndefinedLane : any);
  }
  for (std::size_t kept = 0; kept < places.size(); ++kept) {
    operands[2 + places[kept]] = from.places[kept] + (comesSecond ? otherNumber.lanes : 0);
  }
  const Number number = from.number.withLanes(lanes);
  return {editor.emit(Op::OpVectorShuffle, number, operands), number, places};
}

Scattered scatterAnyhow(Editor& editor, const Scattered& from) {
  const auto kept = static_cast<std::uint32_t>(from.places.size());
  const std::uint32_t lanes = editor.source.between(std::max(kept, 2U), 4);
  Words places = shuffledRange(editor.source, lanes);
  places.resize(kept);
  return scatter(editor, from, lanes, places);
}

/// A chain of inserts, whole members and parts of them, that ends up with given members.
class InsertChain {
public:
  InsertChain(Editor& editor, Id type, Words members)
      : editor_(editor), type_(type), members_(std::move(members)),
        chain_(editor.source.percent(70) ? editor.undefined(type) : editor.null(type)) {
    for (const Id member : members_) {
      const std::uint32_t parts = editor.memberCount(editor.typeOf(member));
      isRight_.emplace_back(parts > 0 && parts <= kMostInserted ? parts : 1, false);
    }
  }

  Id write() {
    ByteSource& source = editor_.source;
    for (std::uint32_t count = source.below(5); count > 0; --count) {
      const std::uint32_t member = source.below(members_.size());
      const std::uint32_t part = source.below(isRight_[member].size());
      insert(member, part, source.percent(50));
    }
    for (const std::uint32_t member : shuffledRange(source, members_.size())) {
      for (const std::uint32_t part : shuffledRange(source, isRight_[member].size())) {
        if (!isRight_[member][part] || source.percent(25)) insert(member, part, true);
      }
    }
    return chain_;
  }

private:
  /// Writes that part or all of its member, with the right value or with one that will not stay.
  void insert(std::uint32_t member, std::uint32_t part, bool isRight) {
    std::vector<bool>& parts = isRight_[member];
    Words operands{members_[member], chain_, member};
    Id type = editor_.typeOf(members_[member]);
    if (parts.size() > 1 && editor_.source.percent(60)) {
      type = editor_.memberType(type, part);
      if (isRight) operands[0] = editor_.emit(Op::OpCompositeExtract, type, {operands[0], part});
      operands.push_back(part);
      parts[part] = isRight;
    } else {
      parts.assign(parts.size(), isRight);
    }
    if (!isRight) {
      const Words atHand = editor_.valuesAtHand(type);
      operands[0] = atHand.empty() ? editor_.null(type) : editor_.source.pick(atHand);
    }
    chain_ = editor_.emit(Op::OpCompositeInsert, type_, operands);
  }

  Editor& editor_;
  Id type_;
  Words members_;
  Id chain_;
  std::vector<std::vector<bool>> isRight_;
};

bool constructsFromMembers(const Editor& editor) {
  const Instruction& construct = editor.current();
  const std::size_t count = construct.operands.size();
  return construct.is(Op::OpCompositeConstruct) && count == editor.memberCount(construct.type) &&
         count > 0 && count <= kMostInserted && editor.isData(construct.type);
}

/// One lane of a vector, with the index as a value.
void indexDynamically(Editor& editor) {
  Words operands = editor.current().operands;
  operands.back() = editor.splat({.isSigned = editor.source.percent(50)}, operands.back());
  if (editor.current().is(Op::OpCompositeExtract)) {
    editor.become(Op::OpVectorExtractDynamic, operands);
  } else {
    editor.become(Op::OpVectorInsertDynamic, {operands[1], operands[0], operands[2]});
  }
}

} // namespace

/// Shuffles a vector, and then shuffles it back or extracts from where the lane went.
void shuffleOperand(Editor& editor) {
  Instruction& user = editor.current();
  for (const std::size_t slot : editor.dataSlots()) {
    const std::optional<Number> number = editor.numberOf(editor.typeOf(user.operands[slot]));
    if (!number || number->lanes == 1) continue;
    const bool extracts = user.is(Op::OpCompositeExtract);
    Words lanes(number->lanes);
    std::iota(lanes.begin(), lanes.end(), 0);
    if (extracts) lanes = {user.operands.at(1)};
    Scattered moved = scatterAnyhow(editor, {user.operands[slot], *number, lanes});
    if (editor.source.percent(30)) moved = scatterAnyhow(editor, moved);
    if (extracts) {
      user.operands = {moved.vector, moved.places.front()};
    } else {
      user.operands[slot] = scatter(editor, moved, number->lanes, lanes).vector;
    }
    return;
  }
}

/// A vector from shorter vectors.
void constructFromParts(Editor& editor) {
  const std::optional<Number> number = editor.numberOf(editor.current().type);
  if (!constructsFromMembers(editor) || !number || number->lanes < 3) return;
  Words& operands = editor.current().operands;
  const std::uint32_t count = editor.source.between(2, number->lanes - 1);
  const auto first = operands.begin() + editor.source.below(number->lanes - count + 1);
  *first = editor.emit(Op::OpCompositeConstruct, number->withLanes(count), {first, first + count});
  operands.erase(first + 1, first + count);
}

void constructByInserts(Editor& editor) {
  if (!constructsFromMembers(editor)) return;
  const Id chain = InsertChain(editor, editor.current().type, editor.current().operands).write();
  editor.become(Op::OpCopyObject, {chain});
}

/// A composite, constant or not, is taken apart and put together again.
void constructOperand(Editor& editor) {
  for (const std::size_t slot : editor.dataSlots()) {
    Id& operand = editor.current().operands[slot];
    const Instruction& whole = editor.module.definition(operand);
    const std::uint32_t count = editor.memberCount(whole.type);
    if (count == 0 || count > kMostInserted) continue;
    Words members;
    for (std::uint32_t member = 0; member < count; ++member) {
      members.push_back(whole.is(Op::OpConstantComposite)
                            ? whole.operands[member]
                            : editor.emit(Op::OpCompositeExtract,
                                          editor.memberType(whole.type, member),
                                          {operand, member}));
    }
    operand = editor.emit(Op::OpCompositeConstruct, whole.type, members);
    return;
  }
}

/// An extract or an insert takes the first step of its path apart from the rest.
void splitPath(Editor& editor) {
  const Instruction old = editor.current();
  if (!old.is(Op::OpCompositeExtract) && !old.is(Op::OpCompositeInsert)) return;
  const std::ptrdiff_t at = old.is(Op::OpCompositeInsert) ? 1 : 0;
  Words rest = old.operands;
  const Id whole = rest.at(at);
  const std::uint32_t step = rest.at(at + 1);
  if (editor.numberOf(editor.typeOf(whole))) return indexDynamically(editor);
  if (std::ssize(rest) == at + 2 || !editor.isData(editor.typeOf(whole))) return;
  const Id type = editor.memberType(editor.typeOf(whole), step);
  rest[at] = editor.emit(Op::OpCompositeExtract, type, {whole, step});
  rest.erase(rest.begin() + at + 1);
  if (old.is(Op::OpCompositeInsert)) rest = {editor.emit(old.op, type, rest), whole, step};
  editor.become(old.op, rest);
}

} // namespace passproof::fuzz::spirv_edits
