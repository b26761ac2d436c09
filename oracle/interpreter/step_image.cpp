#include "passproof/oracle/interpreter/step_image.h"

#include <algorithm>

#include "passproof/oracle/interpreter/faults.h"
#include "passproof/oracle/interpreter/program.h"
#include "passproof/oracle/interpreter/step_atomic.h"
#include "passproof/oracle/launch_keys.h"

namespace passproof::oracle {
namespace {

using ir::outside::ImageRole;

/// One texel of a storage image. To an atomic, it is its first channel.
class StorageTexel {
public:
  StorageTexel(InvocationState& state, const NamedStep& named, const Picture& picture,
               const TexelPlace& place, const Type& scalar)
      : state_(state), picture_(picture), place_(place), scalar_(scalar),
        format_(formatOf(state, named, picture.binding()), scalar),
        sharing_(says("Coherent") ? Sharing::Device : named.image.sharing) {
    const Aliases& aliases = state.shared.aliases;
    if (!aliases.holds(picture.binding())) return;
    reference_ = Reference{picture.binding(), !says("Aliased")};
    if (!aliases.region) return;
    if (named.image.isBuffer && format_.isOneWord())
      word_ = SharedScalar::inAliases(state, 4ULL * place[2], 32, *reference_);
    // How any other texel lies in a buffer's memory is up to the device.
    if (!word_) state.observation().undecided = true;
  }

  [[nodiscard]] bool says(std::string_view word) const {
    return state_.program.interface().says(keyOfBinding(picture_.binding()), word);
  }

  [[nodiscard]] Spot spot() const {
    if (word_) return word_->spot();
    std::uint64_t hash = 0;
    for (const std::uint32_t part : place_) hash = Choice::scramble(hash + part + 1);
    return {Spot::Kind::Texel, place_[0], hash};
  }

  Contention touch(Touch access) {
    if (word_) return word_->touch(access);
    access.invocation = state_.number;
    access.place = state_.place();
    std::string& conflict = state_.observation().conflict;
    if (reference_ && conflict.empty())
      conflict = state_.shared.overlaps.touch(spot(), access, *reference_);
    return state_.shared.hasRivals ? state_.shared.races.touch(spot(), access) : Contention();
  }

  [[nodiscard]] Cell read() const { return channels()[0]; }
  void write(Cell value) {
    Channels all = channels();
    all[0] = value;
    setChannels(all);
  }

  Channels load() {
    Channels all = channels();
    if (!touch({.sharing = sharing_}).ofValue) return all;
    for (Cell& channel : all) channel = distrusted(state_, channel, scalar_.width);
    return all;
  }

  void store(const Channels& written) {
    touch({.writes = true, .sharing = sharing_});
    setChannels(written);
  }

private:
  /// Where a program does not state the format, it is the one that `before` does.
  static std::uint64_t formatOf(InvocationState& state, const NamedStep& named,
                                std::uint32_t binding) {
    if (named.image.format != 0) return state.observation().formats[binding] = named.image.format;
    const Observation* before = state.settings().before;
    return before != nullptr && before->formats.contains(binding) ? before->formats.at(binding) : 0;
  }

  [[nodiscard]] Channels channels() const {
    if (word_) return format_.withMissingChannels({word_->read()});
    const WrittenTexels& texels = state_.observation().texels;
    const auto written = texels.find(place_);
    return written != texels.end() ? written->second.channels
                                   : format_.nearest(picture_.fetch(scalar_));
  }

  [[nodiscard]] std::vector<Cell> wordsOf(const Channels& all) const {
    std::vector<Cell> words;
    for (const Cell channel : all)
      appendScalar(words, scalar_.width, channel, state_.observation().intervals);
    return words;
  }

  void setChannels(const Channels& written) {
    if (word_) return word_->write(written[0]);
    Observation& seen = state_.observation();
    Channels kept = format_.stored(written, seen.intervals);
    for (Cell& channel : kept) {
      if (state_.settings().nearestFloats && channel.isLoose()) channel.doubt = 0;
    }
    if (!seen.texels.contains(place_)) {
      std::vector<Cell> first = wordsOf(channels());
      seen.texels[place_].firstWords = std::move(first);
    }
    seen.texels[place_].channels = kept;
    seen.texels[place_].words = wordsOf(kept);
    if (kept[0].undefinedBits(scalar_.width) != ir::lowMask(scalar_.width))
      seen.storedDefinedBits = true;
  }

  InvocationState& state_;
  const Picture& picture_;
  TexelPlace place_;
  const Type& scalar_;
  TexelFormat format_;
  Sharing sharing_;
  std::optional<Reference> reference_;
  /// If the input makes it a word of a buffer.
  std::optional<SharedScalar> word_;
};

/// The run is about to depend on which texel the operands name.
bool steerByPlace(InvocationState& state, const NamedStep& named) {
  for (const ImageRole role : {ImageRole::Image, ImageRole::At, ImageRole::Sample}) {
    const TypedCells operand = named.image[role];
    for (std::uint32_t leaf = 0; operand.type != nullptr && leaf < operand.type->leafCount;
         ++leaf) {
      if (!steerBy(state, state.cells[operand.at + leaf], "a write to an undefined texel"))
        return false;
    }
  }
  return true;
}

/// The type of what an atomic acts on is that of the instruction that takes up its result.
const Type& scalarOfUpdate(InvocationState& state, const NamedStep& named) {
  if (const Type* value = named.image[ImageRole::Value].type) return value->lane();
  const ir::Inst* taker = state.place()->next();
  const Type* type =
      taker->is(ir::Op::Observe) ? state.program.statics().typeOfValue(*taker, nullptr) : nullptr;
  if (type == nullptr || !type->isScalar())
    throw ir::Unsupported("an atomic load from an image with no result", taker->position());
  return *type;
}

} // namespace

bool readImage(InvocationState& state, const NamedStep& named, Channels& result) {
  const Picture picture(state, named);
  const Type& scalar = named.result.type->lane();
  const std::optional<TexelPlace> place = picture.place();
  result = picture.outside();
  if (!place) return true;
  StorageTexel texel(state, named, picture, *place, scalar);
  if (texel.says("NonReadable"))
    return trap(state, "a read of an image that is marked NonReadable");
  result = texel.load();
  return true;
}

bool writeImage(InvocationState& state, const NamedStep& named) {
  if (!steerByPlace(state, named)) return false;
  const Picture picture(state, named);
  const std::optional<TexelPlace> place = picture.place();
  state.oldValue = Cell::unknown(0);
  if (!place) return true;
  const Type& scalar = scalarOfUpdate(state, named);
  StorageTexel texel(state, named, picture, *place, scalar);
  if (named.atomic != ir::outside::AtomicKind::Load && texel.says("NonWritable")) {
    return trap(state, "a write to an image that is marked NonWritable");
  }
  if (named.atomic) {
    const auto& roles = std::get<ir::outside::Image>(named.operation).roles;
    const auto values = static_cast<std::size_t>(std::ranges::count(roles, ImageRole::Value));
    state.oldValue =
        performAtomic(state, named, texel, scalar, std::span(named.operands).last(values));
    return true;
  }
  const TypedCells value = named.image[ImageRole::Value];
  Channels written = kUnknownChannels;
  std::copy_n(&state.cells[value.at], value.type->leafCount, written.begin());
  texel.store(written);
  return true;
}

} // namespace passproof::oracle
