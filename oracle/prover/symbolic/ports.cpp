#include "passproof/oracle/prover/symbolic/ports.h"

#include "passproof/oracle/prover/symbolic/pointers.h"
#include "passproof/oracle/prover/terms/functions.h"

namespace passproof::oracle::prover {

Value Ports::load(const Target& target, const Type& type, bool isVolatile) {
  const Term path = graph_.both(target.guard, path_.condition());
  Value value;
  for (const Leaf& leaf : bufferLeaves(type, target.location.matrix)) {
    const Location at = advance(graph_, target.location, leaf.offset);
    const unsigned size = storedWidth(leaf.type->width);
    Scalar stored = loadScalar(path, at, size);
    if (isVolatile) stored.bits = volatileBits(path, at, stored.bits, size);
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

void Ports::store(const Target& target, const Type& type, const Value& value, bool isVolatile) {
  const Location& start = target.location;
  const Term here = path_.condition();
  // A demoted run goes on using its own variables, also those that are kept as words.
  const Term path = graph_.both(
      target.guard, inputs_.isInternal(start.object) ? here : history_.actingPart(here));
  if (path == kFalse) return;
  checkWritable(path, start.object);
  std::size_t index = 0;
  for (const Leaf& leaf : bufferLeaves(type, start.matrix)) {
    const Location at = advance(graph_, start, leaf.offset);
    const Scalar stored = toStored(graph_, narrowed(graph_, path, value[index++]));
    storeScalar(path, at, stored);
    if (isVolatile) history_.addAccess(path, "store", at, {stored});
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
  const Term record = history_.addAccess(path, "aliased", at, {value});
  for (std::uint32_t port = 0; port < inputs_.portCount(); ++port) {
    if (port != at.object && inputs_.isAliased(port)) buffers_[port].forget(path, record);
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
    words.push_back(buffer.anyWord(graph_, path, inputs_.observedIndex()));
  }
  return words;
}

void Ports::forgetShared(Term path, Term record) {
  for (Buffer& buffer : buffers_) {
    if (inputs_.isShared(static_cast<std::uint32_t>(buffer.array))) buffer.forget(path, record);
  }
}

} // namespace passproof::oracle::prover
