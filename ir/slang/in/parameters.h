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

/// Gives resources and uniforms the bindings and layouts that they will
/// have in SPIR-V. Passes move them between structs and globals, but the layout that Slang
/// reflects to the host stays, so that is what is followed.
class Parameters {
public:
  explicit Parameters(Context& context) : context_(context) {}

  /// The value of a `global_param`, or of a parameter of `entry`.
  Value read(Values& values, const Node& parameter, const Node* entry, const Type& type);
  /// What a buffer's handle leads to: a pointer to its struct, or to its unsized array.
  Value open(Values& values, const Value& handle);
  struct Descriptor {
    /// As the SPIR-V importer has it.
    Inst* words = nullptr;
    /// Slang's number for the format that its declaration gives; 0 if there is none.
    std::int64_t format = 0;
  };
  /// Of an image or a sampler.
  Descriptor descriptorOf(Values& values, const Value& handle);
  /// Gives the entry points the contracts of the resources, and fills in `Imported::bindings`.
  void finish(InstSpan entries);

private:
  /// The sum of the offsets on the way to a parameter.
  struct Position {
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    /// Of the next parameter block.
    std::uint32_t blockSet = 0;
    bool isPush = false;
    /// It is in the shader record of a ray-tracing pipeline.
    bool isRecord = false;
  };

  struct Buffer {
    const Type* type;
    std::string name;
    Position position;
    /// Of its contents; null if there is none.
    const Node* typeLayout = nullptr;
    /// The handles among its contents.
    const Term* cell = nullptr;
    /// The parameter, or the key of the field.
    const Node* declared = nullptr;
    /// The array that it is an element of, if any.
    const Type* array = nullptr;
    Inst* global = nullptr;
  };

  static Position advance(Position position, const Node& varLayout);
  const Term* handlesOf(const Node& parameter);
  const Term* bind(const Type& type, const Node& varLayout, Position position,
                   const Node& declared);
  const Term* bindGroup(const Type& type, const Node& typeLayout, Position position,
                        const Node& declared);
  const Term* add(Buffer buffer);
  Buffer& resourceOf(const Value& handle);
  Value openInArray(Values& values, const Value& handle, const Type& pointee);
  void listBindings();
  [[nodiscard]] LayoutRules rulesFor(const Type& buffer, bool isPush) const;
  void checkAgainstReflection(const Type& type, const Node& typeLayout, LayoutRules rules);
  Inst* makeBuffer(const std::string& name, Inst* type, Space space, Position position);
  const Node& groupAround(const Node& parameter, const Node* entry);
  Value readUniform(Values& values, const Node& parameter, const Node* entry, const Type& type);
  Value readSpecConstant(const Node& parameter, const Type& type, std::uint32_t id);

  Context& context_;
  std::deque<Buffer> buffers_;
  std::unordered_map<const Node*, const Term*> handles_;
  std::unordered_map<const Node*, Inst*> globals_;
  /// By key, where that is not what a buffer is taken to be.
  std::map<std::string, std::string> contracts_;
};

} // namespace passproof::ir::slang::in
