#include "passproof/fuzz/compilers/builtin/worker/steps.h"

#include "passproof/fuzz/compilers/builtin/worker/fingerprint.h"
#include "passproof/fuzz/compilers/compilation.h"
#include "passproof/fuzz/support/heap.h"
#include "passproof/ir/analysis/structure.h"
#include "passproof/ir/spirv/assembly.h"
#include "passproof/ir/spirv/emit.h"
#include "passproof/ir/text.h"
#include "passproof/ir/verify.h"
#include "passproof/passes/registry.h"

namespace passproof::fuzz {
namespace {

bool hasComInterface(const ir::Module& module) {
  for (const ir::Inst* inst : module.root()->children()) {
    if (inst->decoration(ir::Op::Com) != nullptr) return true;
  }
  return false;
}

ir::Module parseForPasses(const std::string& text) {
  const HeapChoice heap(Heap::Checked);
  return ir::parse(text);
}

/// A module on its way through passes, and what it looked like after the last one.
class Subject {
public:
  explicit Subject(const std::string& text)
      : module_(parseForPasses(text)), text_(ir::print(module_)),
        fingerprint_(fingerprint(module_)) {}

  Report run(const passes::Pass& pass) {
    passes::Changed claim = passes::Changed::No;
    try {
      const HeapChoice heap(Heap::Checked);
      claim = passes::runPass(pass, module_);
    } catch (const ir::NotStructured& error) {
      return {Report::Kind::Invalid, error.what()};
    } catch (const ir::Error& error) {
      return {Report::Kind::Rejected, error.what()};
    }
    const std::uint64_t now = fingerprint(module_);
    if (now == fingerprint_) return {Report::Kind::Unchanged};
    fingerprint_ = now;
    try {
      ir::verify(module_);
    } catch (const ir::Error& error) {
      return {Report::Kind::Invalid, error.what()};
    }
    std::string text = ir::print(module_);
    if (text == text_) return {Report::Kind::Unchanged};
    if (claim == passes::Changed::No) {
      return {Report::Kind::Invalid, "it reported no change, but changed the module"};
    }
    text_ = std::move(text);
    return {Report::Kind::Changed, text_};
  }

  [[nodiscard]] Report emit() const {
    const HeapChoice heap(Heap::Quick);
    try {
      return {Report::Kind::Emitted, ir::spirv::bytesFromWords(ir::spirv::emit(module_))};
    } catch (const ir::Error& error) {
      return {hasComInterface(module_) ? Report::Kind::LeftToHost : Report::Kind::Rejected,
              error.what()};
    }
  }

private:
  ir::Module module_;
  std::string text_;
  std::uint64_t fingerprint_;
};

} // namespace

void runSteps(const PassTable& table, const std::string& text,
              const std::vector<std::string>& names,
              const std::function<void(const Report&)>& report) {
  const HeapChoice heap(Heap::QuickButForInstructions);
  Subject subject(text);
  report({Report::Kind::Loaded});
  for (const std::string& name : names) {
    const Report outcome = name == kEmitStep ? subject.emit() : subject.run(table.find(name));
    report(outcome);
    if (outcome.kind != Report::Kind::Unchanged && outcome.kind != Report::Kind::Changed) return;
  }
}

} // namespace passproof::fuzz
