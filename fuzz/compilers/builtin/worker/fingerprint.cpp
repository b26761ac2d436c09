#include "passproof/fuzz/compilers/builtin/worker/fingerprint.h"

#include <functional>
#include <vector>

namespace passproof::fuzz {
namespace {

class Fingerprinter {
public:
  explicit Fingerprinter(const ir::Module& module) : seen_(module.idBound()) {
    addInst(*module.root());
  }

  [[nodiscard]] std::uint64_t hash() const { return hash_; }

private:
  void add(std::uint64_t value) {
    hash_ = (hash_ ^ value) * 0x9e3779b97f4a7c15U;
    hash_ ^= hash_ >> 32U;
  }

  /// Hoistable values count only through their uses, since an unused one has no meaning.
  void addValue(const ir::Inst* value) {
    add(value != nullptr ? value->id() : ~std::uint64_t{0});
    if (value == nullptr || !value->has(ir::Hoistable)) return;
    // An id from another module is for the verifier to report.
    if (value->id() >= seen_.size() || seen_[value->id()] != 0) return;
    seen_[value->id()] = 1;
    addInst(*value);
  }

  void addInst(const ir::Inst& inst) {
    add(inst.id());
    add(static_cast<std::uint64_t>(inst.op()) << 32U | inst.flags());
    add(inst.bits());
    if (!inst.name().empty()) add(std::hash<std::string>()(inst.name()));
    addValue(inst.storedType());
    add(inst.operandCount());
    for (const ir::Use& use : inst.operandUses()) addValue(use.value());
    for (const ir::Inst* decoration : inst.decorations()) addInst(*decoration);
    for (const ir::Inst* child : inst.children()) addInst(*child);
    add(inst.id());
  }

  std::vector<std::uint8_t> seen_;
  std::uint64_t hash_ = 0;
};

} // namespace

std::uint64_t fingerprint(const ir::Module& module) {
  return Fingerprinter(module).hash();
}

} // namespace passproof::fuzz
