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

inline std::string frame(std::string_view payload) {
  const std::uint64_t length = payload.size();
  return std::string(reinterpret_cast<const char*>(&length), sizeof length).append(payload);
}

/// Takes the first frame off `bytes`, if all of it is there.
inline std::optional<std::string> takeFrame(std::string& bytes) {
  std::uint64_t length = 0;
  if (bytes.size() < sizeof length) return std::nullopt;
  std::memcpy(&length, bytes.data(), sizeof length);
  if (bytes.size() - sizeof length < length) return std::nullopt;
  std::string payload = bytes.substr(sizeof length, length);
  bytes.erase(0, sizeof length + length);
  return payload;
}

template <typename Value> std::string encode(const Value& value) {
  std::string payload;
  nlohmann::json::to_cbor(nlohmann::json(value), payload);
  return frame(payload);
}

/// Takes the first value off `bytes`, if all of it is there. Throws `nlohmann::json::exception` if
/// it is no `Value`.
template <typename Value> std::optional<Value> take(std::string& bytes) {
  const std::optional<std::string> payload = takeFrame(bytes);
  if (!payload) return std::nullopt;
  return nlohmann::json::from_cbor(*payload).get<Value>();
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
