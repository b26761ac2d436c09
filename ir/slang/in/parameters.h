#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>

#include "passproof/ir/slang/in/layout.h"
#include "passproof/ir/slang/in/values.h"

namespace passproof::ir::slang::in {

/// Gives global and entry-point parameters the bindings, layouts and built-in inputs that they will
/// have in SPIR-V. Passes move them between structs and globals, but the layout that Slang
/// reflects to the host stays, so that is what is followed.
class Parameters {
public:
  explicit Parameters(Context& context) : context_(context) {}

  /// The value of a `global_param`, or of a parameter of `entry`.
  Value read(Values& values, const Node& parameter, const Node* entry = nullptr);
  /// What a buffer's handle leads to: a pointer to its struct, or to its unsized array.
  Value open(Values& values, const Value& handle);
  /// Fills in `Imported::bindings`.
  void listBindings();

private:
  /// The sum of the offsets on the way to a parameter.
  struct Position {
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    /// Of the next parameter block.
    std::uint32_t blockSet = 0;
    bool isPush = false;
  };

  struct Buffer {
    const Type* type;
    std::string name;
    Position position;
    /// Of its contents; null if there is none.
    const Node* typeLayout = nullptr;
    /// The handles among its contents.
    const Term* cell = nullptr;
    Inst* global = nullptr;
  };

  static Position advance(Position position, const Node& varLayout);
  const Term* handlesOf(const Node& parameter);
  const Term* bind(const Type& type, const Node& varLayout, Position position,
                   const std::string& name);
  const Term* bindGroup(const Type& type, const Node& typeLayout, Position position,
                        const std::string& name);
  const Term* add(Buffer buffer);
  const Node* fieldLayout(const Node& typeLayout, const Term* key);
  [[nodiscard]] LayoutRules rulesFor(const Type& buffer, bool isPush) const;
  void checkAgainstReflection(const Type& type, const Node& typeLayout, LayoutRules rules);
  Inst* makeBuffer(const std::string& name, Inst* type, Space space, Position position);
  const Node& groupAround(const Node& parameter, const Node* entry);
  Value readUniform(Values& values, const Node& parameter, const Node* entry, const Type& type);
  Value readVarying(Values& values, const Type& type, const Node& varLayout);
  Value readBuiltin(Values& values, const Node& semantic, const Type& type);
  Value readSpecConstant(const Node& parameter, const Type& type, std::uint32_t id);

  Context& context_;
  std::deque<Buffer> buffers_;
  std::unordered_map<const Node*, const Term*> handles_;
  std::unordered_map<const Node*, Inst*> globals_;
  std::map<std::string_view, Inst*> builtins_;
};

} // namespace passproof::ir::slang::in
