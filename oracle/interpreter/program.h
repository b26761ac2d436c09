#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "passproof/oracle/interpreter/code.h"

namespace passproof::oracle {

class Translator;

/// An entry point's code, for one choice of the spec constants that types depend on. Any number of
/// invocations on one thread share it. They only read the code, and ask here for what is not
/// translated yet; that adds to `code()`, and may move its lists.
class Program {
public:
  /// Each of `probes` says when a run reaches it, and can be made to give a wrong value.
  Program(const ir::Inst& entry, SpecValues values, std::span<const ir::Inst* const> probes = {});
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  /// Changes the spec constants, unless a type depends on one that differs.
  bool adopt(const SpecValues& values);

  [[nodiscard]] const Code& code() const { return code_; }
  [[nodiscard]] const Interface& interface() const { return interface_; }
  [[nodiscard]] Statics& statics() { return statics_; }

  /// The routine must not have its entry yet.
  void translateRoutine(std::uint32_t routine);
  std::uint32_t twinOf(std::uint32_t routine);
  /// Gives the site a target under `key`, and returns that step.
  std::uint32_t translateSite(std::uint32_t site, std::uint64_t key, const Static& value);
  /// The first of at least `leaves` cells, for the elements of an input that is an unsized array.
  std::uint32_t roomFor(std::size_t input, std::uint64_t leaves);

private:
  SpecValues specValues_;
  Statics statics_;
  Interface interface_;
  Code code_;
  std::unique_ptr<Translator> translator_;
  /// By place in `Code::inputs`.
  std::vector<CellRange> rooms_;
};

} // namespace passproof::oracle
