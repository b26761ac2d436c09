#include "passproof/fuzz/batch/transport.h"

#include <cstring>
#include <map>
#include <tuple>
#include <type_traits>

#include "passproof/ir/error.h"

namespace passproof::fuzz {
namespace {

// A struct that gains a field stops compiling here. Add the field's name to its line.
#define PASSPROOF_FIELDS(Type, ...)                                                                \
  auto fieldsOf(Type& whole) {                                                                     \
    auto& [__VA_ARGS__] = whole;                                                                   \
    return std::tie(__VA_ARGS__);                                                                  \
  }

PASSPROOF_FIELDS(oracle::Counterexample, input, before, after, afterUb)
PASSPROOF_FIELDS(oracle::Judgement, verdict, reason, detail, entry, counterexample, bound,
                 inputsTried, undefinedOutputs)
PASSPROOF_FIELDS(oracle::ValidatorSettings, targetEnv, flags)
PASSPROOF_FIELDS(ValidatorInfo, path, version, settings)
PASSPROOF_FIELDS(CompilerInfo, name, path, version, flags, flagsWithPasses)
PASSPROOF_FIELDS(Program, format, bytes, path)
PASSPROOF_FIELDS(Step, pass, judgement, changed, bridged)
PASSPROOF_FIELDS(Result, file, afterFile, compiler, validator, passes, judgement, pass, step, steps,
                 plannedSteps, note, original, before, after, log)

#undef PASSPROOF_FIELDS

/// Walks a value in the same way to pack it and to unpack it.
class Carrier {
public:
  explicit Carrier(std::string& packed) : packed_(&packed) {}
  explicit Carrier(std::string_view unread) : unread_(unread) {}

  template <typename Value> void carry(Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      carryBytes(&value, sizeof value);
    } else {
      std::apply([this](auto&... fields) { (this->carry(fields), ...); }, fieldsOf(value));
    }
  }

  void carry(std::string& text) {
    text.resize(carrySize(text.size()));
    carryBytes(text.data(), text.size());
  }

  template <typename Item> void carry(std::optional<Item>& item) {
    if (carrySize(item ? 1 : 0) != 0) carry(item ? *item : item.emplace());
  }

  template <typename Item> void carry(std::vector<Item>& items) {
    items.resize(carrySize(items.size()));
    for (Item& item : items) carry(item);
  }

  template <typename Key, typename Item, typename Order>
  void carry(std::map<Key, Item, Order>& items) {
    std::vector<Key> keys;
    keys.reserve(items.size());
    for (const auto& [key, item] : items) keys.push_back(key);
    carry(keys);
    for (const Key& key : keys) carry(items[key]);
  }

private:
  std::size_t carrySize(std::size_t size) {
    carry(size);
    return size;
  }

  void carryBytes(void* place, std::size_t count) {
    if (packed_ != nullptr) {
      packed_->append(static_cast<const char*>(place), count);
      return;
    }
    PASSPROOF_ASSERT(count <= unread_.size());
    std::memcpy(place, unread_.data(), count);
    unread_.remove_prefix(count);
  }

  std::string* packed_ = nullptr;
  std::string_view unread_;
};

} // namespace

std::string packResult(Result result) {
  std::string packed;
  Carrier{packed}.carry(result);
  return packed;
}

Result unpackResult(std::string_view bytes) {
  Result result;
  Carrier{bytes}.carry(result);
  return result;
}

} // namespace passproof::fuzz
