#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "passproof/ir/slang/in/values.h"

namespace passproof::ir::slang::in {

/// Pairs the floats of a differentiable type with those of its `Differential` type. A tangent has
/// the first type; see duals.h.
class Lanes {
public:
  /// Of a type that is not differentiated.
  Lanes() = default;
  Lanes(Context& context, const Type& primal, const Type& differential);

  [[nodiscard]] std::size_t size() const { return lanes_.size(); }
  [[nodiscard]] Inst* typeAt(std::size_t lane) const { return lanes_[lane].type; }

  /// These two give null for each lane of a null.
  std::vector<Inst*> ofTangent(Builder& builder, Inst* tangent) const;
  std::vector<Inst*> ofDifferential(Builder& builder, Inst* differential) const;
  /// In these two, a null float is zero.
  Inst* tangent(Builder& builder, std::span<Inst* const> floats) const;
  [[nodiscard]] Value differential(Builder& builder, std::span<Inst* const> floats) const;

private:
  using Path = std::vector<Inst*>;
  struct Lane {
    Path inPrimal;
    Path inDifferential;
    Inst* type = nullptr;
  };

  void add(Context& context, const Type& primal, const Type& differential, const Lane& start);
  void addFields(Context& context, const Type& primal, const Type& differential, const Lane& start);
  std::vector<Inst*> takeApart(Builder& builder, Inst* whole, Path Lane::* path) const;
  Inst* putTogether(Builder& builder, Inst* type, std::span<Inst* const> floats,
                    Path Lane::* path) const;

  const Type* primal_ = nullptr;
  const Type* differential_ = nullptr;
  std::vector<Lane> lanes_;
};

/// A parameter of a function, or its result, and what stands for it in a derivative.
struct Port {
  /// Of the value, even where a pointer to it is passed.
  const Type* type = nullptr;
  bool isPointer = false;
  bool isRead = true;
  bool isWritten = false;
  /// It is declared `no_diff`.
  bool isDetached = false;
  /// The position of the derivative's parameter, if there is one.
  std::optional<std::size_t> position;
  /// The derivative's pair for it; null if it has none.
  const Type* pair = nullptr;
  Lanes lanes;
};

/// Whether a declared type, or what it points to, is `no_diff`.
bool isDetached(const Node& type);
/// Whether the field with this key is differentiated.
bool hasDerivative(const Term* key);
bool holdsFloats(const Type& type);
/// The type itself, unless it is a pointer.
const Type& withoutPointer(const Type& type);

/// Those of a function or a derivative, as it is declared. The result comes last.
std::vector<Port> portsOf(Context& context, const Term* func);
/// These match the ports of a function with the types of its derivative's parameters. For the
/// forward one, the result's type follows those.
void matchForward(Context& context, std::vector<Port>& ports, std::span<const Type* const> types);
void matchBackward(Context& context, std::vector<Port>& ports, std::span<const Type* const> types);

} // namespace passproof::ir::slang::in
