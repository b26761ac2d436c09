#include "passproof/fuzz/generator/body/blocks.h"

#include "passproof/fuzz/generator/body/sum.h"
#include <array>

namespace passproof::fuzz::generator {
namespace {

/// Starts an `if` with nothing in its other arm. Returns its merge block.
Inst* beginGuarded(Body& body, Inst* condition) {
  Inst* inside = newBlock(body);
  Inst* merge = newBlock(body, body.slots().size());
  Inst* other = body.slots().inMemory() ? merge : newBlock(body);
  body.builder().ifElse(condition, inside, other, merge);
  if (other != merge) {
    enterBlock(body, other);
    jumpTo(body, merge, body.slots().size());
  }
  enterBlock(body, inside);
  return merge;
}

} // namespace

Inst* newBlock(Body& body, std::size_t slots) {
  Inst* block = ir::makeBlock(ir::atEnd(body.func()));
  body.slots().addParams(block, slots);
  return block;
}

void enterBlock(Body& body, Inst* block) {
  block->moveTo(ir::atEnd(body.func()));
  body.builder().moveTo(ir::atEnd(block));
  body.slots().takeParams(block);
}

void jumpTo(Body& body, Inst* block, std::size_t slots) {
  body.builder().br(block, body.slots().arguments(slots));
}

void guarded(Body& body, Inst* condition, const std::function<void()>& inside) {
  Inst* merge = beginGuarded(body, condition);
  const Body::Mark outer = body.mark();
  body.deeper(inside);
  closeScope(body, outer);
  jumpTo(body, merge, outer.slots);
  enterBlock(body, merge);
}

void branched(Body& body, Inst* condition, const std::function<void()>& ifTrue,
              const std::function<void()>& ifFalse) {
  const std::array arms = {newBlock(body), newBlock(body)};
  Inst* merge = newBlock(body, body.slots().size());
  body.builder().ifElse(condition, arms[0], arms[1], merge);
  const Body::Mark outer = body.mark();
  for (Inst* arm : arms) {
    leaveThrough(body, arm, [&] {
      body.deeper(arm == arms[0] ? ifTrue : ifFalse);
      closeScope(body, outer);
      jumpTo(body, merge, outer.slots);
    });
  }
  enterBlock(body, merge);
}

void leaveIf(Body& body, Inst* condition, const std::function<void()>& leave) {
  Inst* leaving = newBlock(body);
  Inst* merge = newBlock(body);
  body.builder().ifElse(condition, leaving, merge, merge);
  leaveThrough(body, leaving, leave);
  enterBlock(body, merge);
}

void leaveThrough(Body& body, Inst* block, const std::function<void()>& inside) {
  const Body::Mark outer = body.mark();
  const Slots::Snapshot slots = body.slots().snapshot();
  enterBlock(body, block);
  inside();
  body.forget(outer);
  body.slots().restore(slots);
}

void continueIf(Body& body, Inst* more, Inst* exit, std::size_t slots) {
  Inst* onward = newBlock(body);
  Inst* leaving = exit->params().empty() ? exit : newBlock(body);
  body.builder().ifElse(more, onward, leaving, onward);
  if (leaving != exit) leaveThrough(body, leaving, [&] { jumpTo(body, exit, slots); });
  enterBlock(body, onward);
}

} // namespace passproof::fuzz::generator
