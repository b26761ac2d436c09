#include "passproof/oracle/prover/symbolic/ports.h"

#include "passproof/ir/outside/sharing.h"
#include "passproof/oracle/prover/symbolic/pointers.h"
#include "passproof/oracle/prover/terms/functions.h"

namespace passproof::oracle::prover {

void Ports::reach(const Target& target, std::uint64_t bytes) {
  const Location& at = target.location;
  const std::uint32_t optional = inputs_.optionalWords(at.object);
  if (optional == 0) return;
  Term words = graph_.ones(32);
  if (!at.isInTail) {
    const Term within =
        graph_.binaryWith(Kind::LShr, graph_.binaryWith(Kind::Add, at.byte, bytes + 3), 2);
    const Term end = graph_.binary(Kind::Add, at.word, within);
    if (graph_.valueOf(end).value_or(0) < optional) words = end;
  }
  path_.risk(Hazard::Risk::Short, words, target.guard, at.object);
}

Value Ports::load(const Target& target, const Type& type, const ir::Inst& access) {
  const bool isVolatile = access.has(ir::Volatile);
  const ir::Inst* sharing = access.decoration(ir::Op::Sharing);
  reach(target, bufferExtent(type, target.location.matrix));
  const Term path = graph_.both(target.guard, path_.condition());
  Value value;
  for (const Leaf& leaf : bufferLeaves(type, target.location.matrix)) {
    const Location at = advance(graph_, target.location, leaf.offset);
    const unsigned size = storedWidth(leaf.type->width);
    Scalar stored = loadScalar(path, at, size);
    if (inputs_.footprintOf(at.object)) {
      rereads_.noteRead({graph_.constant(32, at.object), {at.word}, path}, stored.bits);
    }
    if (isVolatile) stored.bits = volatileBits(path, at, stored.bits, size);
    if (sharing != nullptr) {
      // Which writes of the others it sees depends on that.
      const Term kind =
          graph_.constant(64, static_cast<std::uint64_t>(ir::outside::sharingOf(access)));
      stored.bits = Function{.role = Function::Role::Volatile, .port = 1}.apply(
          graph_, size, {stored.bits, kind});
    }
    value.push_back(fromStored(graph_, stored, leaf.type->width));
  }
  return value;
}

/// A volatile load is an effect, and what it gives depends on all effects so far.
Term Ports::volatileBits(Term path, const Location& at, Term bits, unsigned size) {
  if (const Term acting = history_.actingPart(path); acting != kFalse) {
    history_.addAccess(acting, "load", at, {definedScalar(graph_, graph_.zero(size))});
  }
  const Term record = history_.recordOn(path);
  return Function{.role = Function::Role::Volatile}.apply(graph_, size, {bits, record});
}

void Ports::store(const Target& target, const Type& type, const Value& value,
                  const ir::Inst& access) {
  const ir::Inst* sharing = access.decoration(ir::Op::Sharing);
  const Location& start = target.location;
  const Term here = path_.condition();
  // A demoted run goes on using its own variables, also those that are kept as words.
  const Term path = graph_.both(
      target.guard, inputs_.isInternal(start.object) ? here : history_.actingPart(here));
  if (path == kFalse) return;
  checkWritable(path, start.object);
  reach({graph_.assuming(here, path), start}, bufferExtent(type, start.matrix));
  const std::optional<std::uint32_t> footprint = inputs_.footprintOf(start.object);
  std::size_t index = 0;
  for (const Leaf& leaf : bufferLeaves(type, start.matrix)) {
    const Location at = advance(graph_, start, leaf.offset);
    const Scalar stored = toStored(graph_, narrowed(graph_, path, value[index++]));
    storeScalar(path, at, stored);
    if (footprint) {
      rereads_.noteWrite(path, stored.bits);
      buffers_[*footprint].store(graph_, path, at,
                                 definedScalar(graph_, graph_.ones(graph_.width(stored.bits))));
    }
    if (access.has(ir::Volatile)) history_.addAccess(path, "store", at, {stored});
    if (sharing != nullptr)
      history_.addAccess(path, "store " + sharing->operand(0)->name(), at, {stored});
  }
}

Scalar Ports::loadScalar(Term path, const Location& at, unsigned size) {
  return buffers_[at.object].load(graph_, path, at, size);
}

/// A write may reach any other buffer that is `aliased` too. The writes so far settle what that one
/// then holds, so they join the history.
void Ports::storeScalar(Term path, const Location& at, Scalar value) {
  buffers_[at.object].store(graph_, path, at, value);
  if (!inputs_.isAliased(at.object)) return;
  forgetAliased(path, history_.addAccess(path, "aliased", at, {value}),
                inputs_.overlapsItself(at.object) ? std::nullopt : std::optional(at.object));
}

void Ports::forgetAliased(Term path, Term record, std::optional<std::uint32_t> spared) {
  for (std::uint32_t port = 0; port < inputs_.portCount(); ++port) {
    if (port != spared && inputs_.isAliased(port)) buffers_[port].forget(path, record);
  }
}

void Ports::checkWritable(Term path, std::uint32_t port) {
  if (!inputs_.mayWrite(side_, port)) path_.hazard(path);
}

void Ports::makeUndefined(std::uint32_t port) {
  buffers_[port].writes.push_back(
      {.guard = path_.condition(), .word = undefinedScalar(graph_, 32)});
}

void Ports::initialise(const Location& start, const Type& type, const Value& value) {
  std::size_t index = 0;
  for (const Leaf& leaf : bufferLeaves(type)) {
    const Location at = advance(graph_, start, leaf.offset);
    buffers_[at.object].store(graph_, path_.condition(), at, toStored(graph_, value[index++]));
  }
}

/// What is seen of a buffer is its word at one index that the proof leaves free. If the buffers of
/// the two programs ever differ, then so do the histories, for the index at which they first do.
Value Ports::observedWords(Term path) {
  Value words;
  for (const Buffer& buffer : buffers_) {
    if (!inputs_.isObserved(static_cast<std::uint32_t>(buffer.array))) continue;
    const Scalar word = buffer.anyWord(graph_, path, inputs_.observedIndex());
    // `after` may write fewer bytes, just as it may leave fewer bits undefined.
    const bool isFootprint = inputs_.isFootprint(static_cast<std::uint32_t>(buffer.array));
    words.push_back(isFootprint ? Scalar{graph_.zero(32), word.bits} : word);
  }
  return words;
}

void Ports::forgetShared(Term path, Term record) {
  for (Buffer& buffer : buffers_) {
    if (inputs_.isShared(static_cast<std::uint32_t>(buffer.array))) buffer.forget(path, record);
  }
}

} // namespace passproof::oracle::prover
