#pragma once

#include <memory>
#include <vector>

#include "passproof/oracle/interpreter/observation.h"
#include "passproof/oracle/statics/interface.h"

namespace passproof::oracle {

/// Runs one entry point or exported function many times; it is translated only once. The module
/// must be verified, and must not change meanwhile. Anything may throw `ir::Unsupported`.
class Interpreter {
public:
  /// A run says which of `probes` it reached, and can make one of them give a wrong value.
  explicit Interpreter(const ir::Inst& entry, std::vector<const ir::Inst*> probes = {});
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;
  ~Interpreter();

  [[nodiscard]] const ir::Inst& entry() const { return entry_; }

  /// It can depend on the input's spec constants, so it lasts only until another input is given.
  const Interface& interfaceFor(const Input& input);

  /// Whether a type is known to depend on the spec constant with this key.
  [[nodiscard]] bool shapesTypes(const std::string& key) const;

  /// Reuses the memory of `observation`. Throws `ir::Error` if the input does not fit.
  void run(const Input& input, const RunSettings& settings, Observation& observation);

private:
  struct Instance;

  const ir::Inst& entry_;
  std::vector<const ir::Inst*> probes_;
  std::unique_ptr<Instance> instance_;
};

} // namespace passproof::oracle
