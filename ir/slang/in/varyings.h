#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "passproof/ir/slang/in/ray_stage.h"
#include "passproof/ir/slang/in/values.h"

namespace passproof::ir::slang::in {

/// The stage of one entry point, and its inputs and outputs, as the SPIR-V importer names them.
/// They are its parameters and result at first, and globals later, with the same layouts.
class Varyings {
public:
  /// `wrapper` is the IR's entry point for it.
  Varyings(Context& context, const Node& entry, Inst* wrapper);

  /// Whether a parameter is an input of a stage.
  static bool takes(const Node& parameter);
  Value read(Values& values, const Node& parameter, const Type& type);
  /// The pointer that an `out` or `inout` parameter is.
  Value output(Values& values, const Node& parameter, const Type& pointer);
  /// The input that SPIR-V calls `name`.
  Value builtIn(Values& values, const std::string& name, const Type& type);
  /// That of the workgroup.
  Value size(Values& values, const Type& type);
  /// Null unless the stage is one of ray tracing.
  RayStage* rays() { return rays_ ? &*rays_ : nullptr; }
  /// Writes all the outputs, and says what the stage is.
  void finish(Values& values, const Value& result);

private:
  /// Where the next part of a value lies.
  struct Slot {
    bool isOutput = false;
    std::uint32_t location = 0;
    /// In lower case; empty for one of the user's.
    std::string systemValue;
    std::set<std::string> qualifiers;
  };
  struct Written {
    Op decoration;
    Inst* place;
    Inst* value;
  };

  static Slot enter(Slot slot, const Node& varLayout, const Node* declared);
  Value readAt(Values& values, const Type& type, const Node* varLayout, Slot& slot);
  void writeAt(Values& values, const Value& value, const Node* varLayout, Slot& slot);
  Value readSystemValue(Values& values, const Type& type, const std::string& semantic);
  void writeSystemValue(Values& values, const Value& value, const std::string& semantic);
  Value load(Values& values, const std::string& key, const Type& type, Op decoration, Inst* place);
  void addContract(const std::string& subject, const std::string& text);

  Context& context_;
  const Node& entry_;
  Inst* wrapper_;
  std::string_view stage_;
  std::optional<RayStage> rays_;
  std::set<std::string> modes_;
  std::map<std::string, std::string> contracts_;
  std::map<std::string, Value> inputs_;
  /// The variable for each parameter, by its line.
  std::map<std::uint32_t, std::pair<const Node*, Value>> outputs_;
  std::map<std::string, Written> written_;
};

} // namespace passproof::ir::slang::in
