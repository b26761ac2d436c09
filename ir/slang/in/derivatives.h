#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "passproof/ir/slang/in/duals.h"
#include "passproof/ir/slang/in/ports.h"

namespace passproof::ir::slang::in {

class Program;

/// How the function in hand is imported.
enum class Tracking : std::uint8_t {
  None,
  /// It will be differentiated as Slang's annotations and `no_diff` say.
  Annotated,
  /// It is a core function, or is called by one, and will be differentiated through and through.
  Exact,
};

/// Gives `fwd_diff` and `bwd_diff` their meaning, in snapshots where they have no body yet.
class Derivatives {
public:
  explicit Derivatives(Program& program);

  [[nodiscard]] Duals& duals() { return duals_; }

  /// Whether a statement with this opcode names a derivative, or a table of them.
  static bool isDeclaredBy(std::string_view op);
  /// The callee that is printed as `use`, with the derivatives that are annotated on it.
  const Term* annotated(const Term* callee, std::string_view use, const Term* scope);
  /// Calls what `annotated` gave, or a derivative. `result` is the call's declared type.
  Value call(Values& values, const Term* callee, const std::vector<Value>& arguments,
             const Type& result);
  Value callCustom(Values& values, const Term* derivative, const std::vector<Value>& arguments);

  /// The same value, with no derivative. A pointer must be one that nothing has used yet.
  Value detach(Values& values, const Value& value);

private:
  const Term* operandOf(const Term* derivative, std::size_t index);
  Value callAnnotated(Values& values, const Term* annotated, const std::vector<Value>& arguments,
                      const Type& result);
  bool isUsersOwn(const Term* derivative);
  /// A function of these ports that calls the function whose derivative this is.
  Inst* thunkFor(const Term* derivative, const std::vector<Port>& ports,
                 const std::vector<Value>& arguments);
  Value callForward(Values& values, const Term* derivative, const std::vector<Value>& arguments,
                    const Type& result);
  void callBackward(Values& values, const Term* derivative, const std::vector<Value>& arguments);

  Program& program_;
  Context& context_;
  Duals duals_;
};

} // namespace passproof::ir::slang::in
