#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "passproof/fuzz/languages/program.h"

namespace passproof::fuzz {

/// Every step of a reduction lowers this, so it ends.
struct Size {
  std::size_t instructions = 0;
  /// How much there is to read, beyond that.
  std::size_t weight = 0;

  auto operator<=>(const Size&) const = default;
};

struct Candidate {
  Program program;
  Size size;
};

/// Some of the edits that one transformation offers.
struct EditRange {
  std::size_t transformation = 0;
  std::size_t first = 0;
  std::size_t count = 1;
  /// Also take out whatever the edits leave unused.
  bool sweeps = true;

  /// Its part of all the edits that the transformation offers.
  template <typename Edit>
  [[nodiscard]] std::span<const Edit> within(const std::vector<Edit>& edits) const {
    const std::span rest = std::span(edits).subspan(std::min(first, edits.size()));
    return rest.first(std::min(count, rest.size()));
  }
};

/// A valid program, and the small edits that might simplify it. An edit need not keep its meaning,
/// or even leave it valid: the probe sees to that.
class Form {
public:
  Form() = default;
  Form(const Form&) = delete;
  Form& operator=(const Form&) = delete;
  virtual ~Form() = default;

  [[nodiscard]] virtual Size size() const = 0;
  /// They go from coarse to fine.
  [[nodiscard]] virtual std::size_t transformationCount() const = 0;
  /// Whether many of its edits are likely to succeed together.
  [[nodiscard]] virtual bool worksInBulk(std::size_t transformation) const = 0;
  [[nodiscard]] virtual std::size_t editCount(std::size_t transformation) const = 0;
  /// An edited copy. Throws `ir::Error` if the edits cannot be made.
  [[nodiscard]] virtual Candidate edited(const EditRange& range) const = 0;
};

/// A form whose transformations are listed in `kTable`.
template <const auto& kTable> class TabledForm : public Form {
public:
  [[nodiscard]] std::size_t transformationCount() const final { return kTable.size(); }
  [[nodiscard]] bool worksInBulk(std::size_t transformation) const final {
    return kTable.at(transformation)->inBulk;
  }
};

} // namespace passproof::fuzz
