#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <vector>

#include "passproof/ir/module.h"

namespace passproof::ir {

/// A pointer that survives changes: it follows a merge, and turns null when its value is erased.
class Ref {
public:
  Ref() = default;
  Ref(Inst* inst)
      : module_(inst != nullptr ? &inst->module() : nullptr),
        id_(inst != nullptr ? inst->id() : 0) {}
  [[nodiscard]] Inst* get() const { return module_ != nullptr ? module_->follow(id_) : nullptr; }
  Inst* operator->() const { return get(); }

private:
  const Module* module_ = nullptr;
  std::uint32_t id_ = 0;
};

/// The members of a list at one moment. Walking it skips those that were erased or merged since.
class Snapshot {
public:
  class Iterator {
  public:
    explicit Iterator(const Snapshot& snapshot) : snapshot_(&snapshot) { skipGone(); }
    Inst* operator*() const { return snapshot_->module_->byId(snapshot_->ids_[index_]); }
    Iterator& operator++() {
      ++index_;
      skipGone();
      return *this;
    }
    bool operator==(std::default_sentinel_t /*end*/) const {
      return index_ == snapshot_->ids_.size();
    }

  private:
    void skipGone() {
      while (index_ < snapshot_->ids_.size() && **this == nullptr) ++index_;
    }
    const Snapshot* snapshot_;
    std::size_t index_ = 0;
  };

  void add(const Inst& inst) {
    module_ = &inst.module();
    ids_.push_back(inst.id());
  }
  [[nodiscard]] Iterator begin() const { return Iterator(*this); }
  [[nodiscard]] static std::default_sentinel_t end() { return {}; }

private:
  const Module* module_ = nullptr;
  std::vector<std::uint32_t> ids_;
};

/// The safe way to walk children, users or any other list while changing the module.
template <typename Range> Snapshot snapshot(const Range& insts) {
  Snapshot result;
  for (const Inst* inst : insts) result.add(*inst);
  return result;
}

/// All ordered instructions beneath `parent`, each before its children.
std::vector<Inst*> descendants(const Inst& parent);

/// The users of `value` that are not hoistable, direct or through hoistable values, each once.
std::vector<Inst*> realUsers(const Inst& value);

/// The values that are not hoistable which `user` depends on through its type and operands,
/// directly or through hoistable values, each once. Its children are not included.
std::vector<Inst*> realOperands(const Inst& user);

} // namespace passproof::ir
