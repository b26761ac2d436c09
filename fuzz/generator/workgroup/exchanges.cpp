#include "passproof/fuzz/generator/workgroup/exchanges.h"

#include "passproof/fuzz/generator/body/arithmetic.h"
#include "passproof/fuzz/generator/body/blocks.h"
#include "passproof/fuzz/generator/body/loops.h"
#include "passproof/fuzz/generator/body/values.h"
#include "passproof/fuzz/generator/workgroup/divergence.h"
#include <array>
#include <bit>

namespace passproof::fuzz::generator {
namespace {

using ir::outside::AtomicKind;

/// Any number of one of these give the same in any order.
constexpr std::array kCommutingAtomics = {AtomicKind::Add,  AtomicKind::UMax, AtomicKind::Xor,
                                          AtomicKind::SMin, AtomicKind::Sub,  AtomicKind::UMin,
                                          AtomicKind::SMax, AtomicKind::And,  AtomicKind::Or};

/// The accesses to one region. Its slots are worked out first, so each comes up again and again.
class Exchange {
public:
  explicit Exchange(SharedMemory& memory)
      : memory_(memory), body_(memory.body()),
        region_(body_.source().below(memory.regions().size())),
        shift_(body_.source().pick({0U, 0U, 0U, 1U})), own_(shifted(shift_)),
        other_(chooseOther()) {}

  void read() {
    memory_.claim(region_, {Turn::Kind::Read});
    if (!body_.source().percent(25))
      return perhapsDivergently(memory_, [&] { takeIn(body_, memory_.load(region_, other_)); });
    // Its one use is in the next turn, where the slot may hold something else.
    held_ = memory_.load(region_, other_);
  }

  void write() {
    if (memory_.workgroup().usesAtomics && body_.source().percent(30)) {
      update();
    } else if (isSingle() || body_.source().percent(15)) {
      lead();
    } else {
      memory_.claim(region_, {Turn::Kind::Own, shift_});
      for (std::uint32_t count = body_.source().pick({1U, 1U, 2U}); count > 0; --count) {
        perhapsDivergently(memory_, [&] { change(own_); });
      }
    }
    finish();
  }

  void finish() {
    if (held_ == nullptr) return;
    guarded(body_, divergentCondition(memory_), [&] { takeIn(body_, held_); });
    held_ = nullptr;
  }

private:
  [[nodiscard]] bool isSingle() const {
    return memory_.regions()[region_].layout == Region::Layout::Single;
  }

  Inst* wrapped(Inst* index) {
    const std::uint32_t size = memory_.workgroup().size;
    return std::has_single_bit(size) ? masked(body_, index, size - 1)
                                     : body_.builder().compute(Op::URem, {index, body_.u32(size)});
  }

  Inst* shifted(std::uint32_t shift) {
    if (shift == 0 || isSingle()) return memory_.self();
    return wrapped(body_.builder().compute(Op::Add, {memory_.self(), body_.u32(shift)}));
  }

  Inst* chooseOther() {
    const std::uint32_t kind = body_.source().below(8);
    if (kind < 2 || isSingle()) return body_.u32(body_.source().below(memory_.workgroup().size));
    if (kind < 4) return body_.builder().compute(Op::Xor, {memory_.self(), body_.u32(1)});
    return kind < 7 ? shifted(body_.source().between(1, 3)) : wrapped(chooseWord(body_));
  }

  /// For a slot that no other invocation touches in this turn.
  void change(Inst* slot) {
    if (memory_.workgroup().usesAtomics && body_.source().percent(30))
      return changeAtomically(slot);
    Inst* value = body_.source().percent(60) ? body_.slots().sum() : chooseWord(body_);
    if (body_.source().percent(40)) {
      value = body_.builder().compute(Op::Add, {memory_.load(region_, slot), value});
    }
    memory_.store(region_, slot, value);
    if (body_.source().percent(15)) takeIn(body_, memory_.load(region_, slot));
  }

  void changeAtomically(Inst* slot) {
    const AtomicKind any = body_.source().pick(kCommutingAtomics);
    const AtomicKind kind = body_.source().pick(
        {any, any, AtomicKind::Load, AtomicKind::Store, AtomicKind::Exchange, AtomicKind::Compare});
    std::vector<Inst*> operands;
    if (kind != AtomicKind::Load) operands.push_back(chooseWord(body_));
    if (kind == AtomicKind::Compare) {
      operands.push_back(body_.source().percent(60) ? memory_.load(region_, slot)
                                                    : chooseWord(body_));
    }
    Inst* old = memory_.atomic(kind, memory_.address(region_, slot), operands);
    if (kind != AtomicKind::Store && body_.source().percent(70)) takeIn(body_, old);
    if (body_.source().percent(40)) takeIn(body_, memory_.load(region_, slot));
  }

  void lead() {
    const std::uint32_t leader = body_.source().pick({0U, 0U, 1U, memory_.workgroup().size - 1});
    memory_.claim(region_, {Turn::Kind::Lead, leader});
    guarded(body_, body_.builder().compute(Op::Eq, {memory_.self(), body_.u32(leader)}),
            [&] { change(other_); });
  }

  void update() {
    const AtomicKind kind = body_.source().pick(kCommutingAtomics);
    memory_.claim(region_, {Turn::Kind::Update, static_cast<std::uint32_t>(kind)});
    perhapsDivergently(memory_, [&] {
      Inst* value = body_.slots().sum();
      memory_.atomic(kind, memory_.address(region_, other_), {value});
    });
  }

  SharedMemory& memory_;
  Body& body_;
  std::size_t region_;
  std::uint32_t shift_;
  Inst* own_;
  Inst* other_;
  Inst* held_ = nullptr;
};

} // namespace

void initializeRegions(SharedMemory& memory) {
  Body& body = memory.body();
  for (std::size_t region = 0; region < memory.regions().size(); ++region) {
    const Region::Layout layout = memory.regions()[region].layout;
    const auto store = [&] { memory.store(region, memory.self(), body.slots().sum()); };
    if (layout == Region::Layout::Single) {
      memory.claim(region, {Turn::Kind::Lead, 0});
      guarded(body, body.builder().compute(Op::Eq, {memory.self(), body.u32(0)}), store);
    } else if (layout != Region::Layout::Buffer) {
      memory.claim(region, {Turn::Kind::Own, 0});
      store();
    }
  }
}

void exchangeStatement(SharedMemory& memory) {
  Exchange exchange(memory);
  // The last is a read, so that every write may show.
  for (std::uint32_t left = memory.body().source().pick({1U, 2U, 2U, 3U, 3U, 4U}); left > 0;
       --left) {
    left % 2 == 0 ? exchange.write() : exchange.read();
  }
  exchange.finish();
}

void reductionStatement(SharedMemory& memory) {
  Body& body = memory.body();
  ir::Builder& builder = body.builder();
  const std::uint32_t width = std::bit_floor(memory.workgroup().size);
  const auto rounds = static_cast<std::uint32_t>(std::countr_zero(width));
  const Op op = body.source().pick({Op::Add, Op::Add, Op::Xor, Op::UMax});

  // A round writes only slots below its stride, and reads only those and the ones above it.
  memory.claim(0, {});
  const Turns start = memory.turns();
  countedLoop(body, body.u32(rounds), rounds, [&](Inst* round, const Exit& /*done*/) {
    Inst* stride = builder.compute(Op::LShr, {body.u32(width / 2), round});
    memory.claim(0, {Turn::Kind::Mixed});
    guarded(body, builder.compute(Op::ULt, {memory.self(), stride}), [&] {
      Inst* far = memory.load(0, builder.compute(Op::Add, {memory.self(), stride}));
      memory.store(0, memory.self(), builder.compute(op, {memory.load(0, memory.self()), far}));
    });
    memory.returnTo(start);
  });
  memory.claim(0, {Turn::Kind::Read});
  takeIn(body, memory.load(0, body.u32(0)));
}

void totalsStatement(SharedMemory& memory) {
  Body& body = memory.body();
  perhapsDivergently(memory, [&] {
    // No barrier parts one workgroup from another, so each word has one kind for good.
    const std::uint32_t at = body.source().below(kTotalWords);
    Inst* value = body.source().percent(25) ? body.u32(1) : chooseWord(body);
    memory.atomic(kCommutingAtomics.at(at),
                  body.builder().address(memory.workgroup().totals, {body.u32(at)}), {value});
  });
}

Inst* broadcastWord(SharedMemory& memory) {
  Body& body = memory.body();
  const std::size_t region = body.source().below(memory.regions().size());
  memory.claim(region, {Turn::Kind::Read});
  return memory.load(region, body.u32(body.source().below(memory.workgroup().size)));
}

} // namespace passproof::fuzz::generator
