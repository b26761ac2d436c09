#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "passproof/ir/slang/in/parameters.h"

namespace passproof::ir::slang::in {

/// One of Slang's functions, for one set of generic arguments, pointer types and handles.
struct Instance {
  Inst* func = nullptr;
  const Type* result = nullptr;
  /// Those of its result.
  const Term* handles = nullptr;
};

/// Imports what the entry points reach, each function and variable when it is first used.
class Program {
public:
  explicit Program(Context& context) : context_(context), parameters_(context) {}

  void importEntryPoints();

  [[nodiscard]] Context& context() const { return context_; }
  [[nodiscard]] Parameters& parameters() { return parameters_; }

  /// Calls a function that is known outright.
  Value call(Values& values, const Term* callee, const std::vector<Value>& arguments);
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
                              const std::vector<Value>& arguments);
  Inst* importEntryPoint(const Node& entry, bool isAlone);

  Context& context_;
  Parameters parameters_;
  std::map<std::pair<const Term*, Signature>, Instance> instances_;
  std::unordered_map<const Term*, Value> variables_;
  /// By their line, since Slang will run them in the order in which it lists them.
  std::multimap<std::uint32_t, Initialiser> initialisers_;
  std::unordered_map<const Term*, std::uint32_t> tags_;
};

/// The parameters of a block; for a function, those of its first.
std::vector<const Node*> parametersIn(const Node& node);

} // namespace passproof::ir::slang::in
