#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

// How passproof's processes pass values to each other: a length, and that many bytes of CBOR. Both
// ends run on one machine, and nothing is stored.

namespace passproof::fuzz::wire {

template <typename Value> std::string encode(const Value& value) {
  std::uint64_t length = 0;
  std::string frame(sizeof length, '\0');
  nlohmann::json::to_cbor(nlohmann::json(value), frame);
  length = frame.size() - sizeof length;
  std::memcpy(frame.data(), &length, sizeof length);
  return frame;
}

/// Takes the first value off `bytes`, if all of it is there. Throws `nlohmann::json::exception` if
/// it is no `Value`.
template <typename Value> std::optional<Value> take(std::string& bytes) {
  std::uint64_t length = 0;
  if (bytes.size() < sizeof length) return std::nullopt;
  std::memcpy(&length, bytes.data(), sizeof length);
  if (bytes.size() - sizeof length < length) return std::nullopt;
  const nlohmann::json value =
      nlohmann::json::from_cbor(std::string_view(bytes).substr(sizeof length, length));
  bytes.erase(0, sizeof length + length);
  return value.get<Value>();
}

template <typename... Fields> void pack(nlohmann::json& list, const Fields&... fields) {
  (list.emplace_back(fields), ...);
}

template <typename... Fields> void unpack(const nlohmann::json& list, Fields&... fields) {
  std::size_t index = 0;
  (list.at(index++).get_to(fields), ...);
}

} // namespace passproof::fuzz::wire

/// Lets a struct go over the wire. Name all of its fields, in the global namespace; a struct that
/// gains a field then stops compiling there.
#define PASSPROOF_WIRE(Type, ...)                                                                  \
  template <> struct nlohmann::adl_serializer<Type> {                                              \
    static void to_json(json& list, const Type& whole) {                                           \
      const auto& [__VA_ARGS__] = whole;                                                           \
      passproof::fuzz::wire::pack(list, __VA_ARGS__);                                              \
    }                                                                                              \
    static void from_json(const json& list, Type& whole) {                                         \
      auto& [__VA_ARGS__] = whole;                                                                 \
      passproof::fuzz::wire::unpack(list, __VA_ARGS__);                                            \
    }                                                                                              \
  };

/// A list of one item or none.
template <typename Item> struct nlohmann::adl_serializer<std::optional<Item>> {
  static void to_json(json& list, const std::optional<Item>& item) {
    if (item) list.emplace_back(*item);
  }
  static void from_json(const json& list, std::optional<Item>& item) {
    item = list.empty() ? std::nullopt : std::optional(list.at(0).get<Item>());
  }
};
