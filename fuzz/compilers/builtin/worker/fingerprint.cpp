#include "passproof/fuzz/compilers/builtin/worker/fingerprint.h"

#include <functional>
#include <vector>

namespace passproof::fuzz {
namespace {

class Fingerprinter {
public:
  explicit Fingerprinter(const ir::Module& module) : module_(&module), numbers_(module.idBound()) {
    addInst(*module.root());
  }

  [[nodiscard]] std::uint64_t hash() const { return hash_; }

private:
  void add(std::uint64_t value) {
    hash_ = (hash_ ^ value) * 0x9e3779b97f4a7c15U;
    hash_ ^= hash_ >> 32U;
  }

  /// Numbers an instruction by where it is first mentioned, since a pass may put an equal one in
  /// its place. Says whether this is that mention.
  bool mention(const ir::Inst& inst) {
    // An id from another module is for the verifier to report.
    if (&inst.module() != module_ || inst.id() >= numbers_.size()) {
      add(~std::uint64_t{1});
      return false;
    }
    std::uint32_t& number = numbers_[inst.id()];
    const bool isFirst = number == 0;
    if (isFirst) number = ++mentioned_;
    add(number);
    return isFirst;
  }

  /// Hoistable values and keys count only through their uses, since an unused one has no meaning.
  void addValue(const ir::Inst* value) {
    if (value == nullptr) return add(0);
    if (mention(*value) && (value->has(ir::Hoistable) || value->is(ir::Op::Key))) addInst(*value);
  }

  void addInst(const ir::Inst& inst) {
    mention(inst);
    add(static_cast<std::uint64_t>(inst.op()) << 32U | inst.flags());
    add(inst.bits());
    if (!inst.name().empty()) add(std::hash<std::string>()(inst.name()));
    addValue(inst.storedType());
    add(inst.operandCount());
    for (const ir::Use& use : inst.operandUses()) addValue(use.value());
    for (const ir::Inst* decoration : inst.decorations()) addInst(*decoration);
    for (const ir::Inst* child : inst.children()) {
      if (!child->is(ir::Op::Key)) addInst(*child);
    }
    add(~std::uint64_t{0});
  }

  const ir::Module* module_;
  std::vector<std::uint32_t> numbers_;
  std::uint32_t mentioned_ = 0;
  std::uint64_t hash_ = 0;
};

} // namespace

std::uint64_t fingerprint(const ir::Module& module) {
  return Fingerprinter(module).hash();
}

} // namespace passproof::fuzz
