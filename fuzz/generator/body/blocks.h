#pragma once

#include <cstddef>
#include <functional>

#include "passproof/fuzz/generator/body/body.h"

// Blocks and the branches between them, which carry the slots along.

namespace passproof::fuzz::generator {

/// A block with parameters for that many slots, unless slots live in memory.
Inst* newBlock(Body& body, std::size_t slots = 0);
/// Goes on writing in `block`.
void enterBlock(Body& body, Inst* block);
void jumpTo(Body& body, Inst* block, std::size_t slots);
/// `if condition { inside }`. What `inside` adds to the pool is gone afterwards.
void guarded(Body& body, Inst* condition, const std::function<void()>& inside);
/// `if condition { ifTrue } else { ifFalse }`, likewise.
void branched(Body& body, Inst* condition, const std::function<void()>& ifTrue,
              const std::function<void()>& ifFalse);
/// `if condition { leave }`, where `leave` ends its block.
void leaveIf(Body& body, Inst* condition, const std::function<void()>& leave);
/// Fills a block that does not come back, so it leaves the pool and the slots as they were.
void leaveThrough(Body& body, Inst* block, const std::function<void()>& inside);
/// Goes on in a new block if `more`, and else leaves the loop.
void continueIf(Body& body, Inst* more, Inst* exit, std::size_t slots);

} // namespace passproof::fuzz::generator
