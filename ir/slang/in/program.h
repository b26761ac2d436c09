#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "passproof/ir/slang/in/derivatives.h"
#include "passproof/ir/slang/in/parameters.h"
#include "passproof/ir/slang/in/varyings.h"

namespace passproof::ir::slang::in {

/// One of Slang's functions, for one set of generic arguments, pointer types and handles.
struct Instance {
  Inst* func = nullptr;
  const Type* result = nullptr;
  /// Those of its result.
  const Term* handles = nullptr;
};

struct Called {
  Value result;
  Inst* call = nullptr;
  /// As they were passed.
  std::vector<Value> arguments;
};

/// Imports what the entry points reach, each function and variable when it is first used.
class Program {
public:
  explicit Program(Context& context)
      : context_(context), parameters_(context), derivatives_(*this) {}

  void importEntryPoints();

  [[nodiscard]] Context& context() const { return context_; }
  [[nodiscard]] Parameters& parameters() { return parameters_; }

  [[nodiscard]] Derivatives& derivatives() { return derivatives_; }
  /// Those of the entry point in hand.
  [[nodiscard]] Varyings& varyings() { return *varyings_; }
  [[nodiscard]] Tracking tracking() const { return tracking_; }

  /// Calls a function or a derivative that is known outright. `result` is the call's declared type.
  Value call(Values& values, const Term* callee, const std::vector<Value>& arguments,
             const Type& result);
  Called callBody(Values& values, const Term* callee, const std::vector<Value>& arguments,
                  Tracking tracking);
  /// The value of a `global_param`, or of a parameter of `entry`.
  Value parameter(Values& values, const Node& declared, const Node* entry = nullptr);
  /// The pointer to a `global_var`.
  Value variable(const Term* definition);
  /// The number that stands for a table or type in the sets of Slang's type-flow analysis.
  std::uint32_t tagOf(const Term* element);

private:
  /// The type of each argument, its IR type and its handles.
  using Signature = std::vector<std::tuple<const Type*, Inst*, const Term*>>;
  struct Initialiser {
    Value variable;
    const Instance* instance;
  };

  const Instance& instantiate(const Term* definition, const Type& result,
                              const std::vector<Value>& arguments, Tracking tracking);
  Value pass(Values& values, Value argument, const Type& type, Tracking tracking,
             std::vector<std::pair<Value, Value>>& copies);
  Inst* importEntryPoint(const Node& entry, bool isAlone);

  Context& context_;
  Parameters parameters_;
  Derivatives derivatives_;
  Tracking tracking_ = Tracking::None;
  // Each entry point has its own of the next four.
  std::unique_ptr<Varyings> varyings_;
  std::map<std::tuple<const Term*, Tracking, Signature>, Instance> instances_;
  std::unordered_map<const Term*, Value> variables_;
  /// By their line, since Slang will run them in the order in which it lists them.
  std::multimap<std::uint32_t, Initialiser> initialisers_;
  std::unordered_map<const Term*, std::uint32_t> tags_;
};

/// The parameters of a block; for a function, those of its first.
std::vector<const Node*> parametersIn(const Node& node);
/// Whether a function is of the core module. Unset for a specialised copy, which keeps only its
/// name.
std::optional<bool> isOfCore(const Node& func);

} // namespace passproof::ir::slang::in
