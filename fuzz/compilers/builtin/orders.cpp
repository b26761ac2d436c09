#include "passproof/fuzz/compilers/builtin/orders.h"

#include <algorithm>

#include "passproof/fuzz/generator/generate.h"
#include "passproof/fuzz/languages/ir/mutant.h"
#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz {
namespace {

/// A larger program has no topic.
constexpr std::uint32_t kLargestOnTopic = 100;

struct Affinity {
  Topic topic;
  std::string_view pass;
  /// Roughly by how much there is in it to get wrong on that topic.
  unsigned weight;
};

/// A pass that has no row is drawn on any topic, but seldom.
constexpr auto kAffinities = std::to_array<Affinity>({
    {Topic::Generics, "specialize", 4},
    {Topic::Generics, "dedupe-generic-children", 2},
    {Topic::Generics, "hoist-from-generics", 2},
    {Topic::Generics, "dce", 1},
    {Topic::Dispatch, "lower-existentials", 2},
    {Topic::Dispatch, "lower-associated-lookups", 2},
    {Topic::Dispatch, "lower-dispatch", 2},
    {Topic::Dispatch, "lower-payloads", 2},
    {Topic::Dispatch, "specialize", 1},
    {Topic::Dispatch, "peephole", 1},
    {Topic::Dispatch, "dce", 1},
    {Topic::Arrays, "array-params", 4},
    {Topic::Arrays, "array-returns", 3},
    {Topic::Arrays, "eliminate-address-insts", 1},
    {Topic::Arrays, "specialize", 1},
    {Topic::Arrays, "inline", 1},
    {Topic::Memory, "remove-redundancy", 4},
    {Topic::Memory, "ssa", 2},
    {Topic::Memory, "dce", 2},
    {Topic::Memory, "eliminate-address-insts", 2},
    {Topic::Memory, "inline", 1},
    {Topic::Control, "simplify-cfg", 3},
    {Topic::Control, "sccp", 2},
    {Topic::Control, "unroll", 2},
    {Topic::Control, "eliminate-multilevel-break", 2},
    {Topic::Control, "inline", 2},
    {Topic::Control, "single-return", 1},
    {Topic::Control, "eliminate-phis", 1},
    {Topic::Control, "ssa", 1},
    {Topic::Control, "dce", 1},
    {Topic::Values, "peephole", 6},
    {Topic::Values, "sccp", 2},
    {Topic::Values, "remove-redundancy", 1},
});

/// Roughly by how much code there is on each, and how many things must meet for it to go wrong.
constexpr std::array kUsualTopics = {
    Topic::Generics, Topic::Generics, Topic::Generics, Topic::Dispatch, Topic::Dispatch,
    Topic::Dispatch, Topic::Dispatch, Topic::Arrays,   Topic::Memory,   Topic::Memory,
    Topic::Memory,   Topic::Control,  Topic::Control,  Topic::Values,   Topic::Values};

/// A list of passes in which each one's needs are met.
class Order {
public:
  explicit Order(std::span<const PassInfo> offered) : offered_(offered) {
    unsigned reachable = 0;
    for (const PassInfo& pass : offered) reachable |= pass.gives;
    for (const PassInfo& pass : offered) {
      if (!pass.members.empty() || (pass.needs & ~reachable) != 0) continue;
      (pass.isOwn ? own_ : builtIn_).push_back(&pass);
    }
  }

  // Those whose needs can be met.
  [[nodiscard]] const std::vector<const PassInfo*>& own() const { return own_; }
  [[nodiscard]] const std::vector<const PassInfo*>& builtIn() const { return builtIn_; }

  void add(const PassInfo& pass) {
    // A user's passes may need each other.
    const unsigned wanted = pass.needs & ~forms_ & ~pending_;
    pending_ |= wanted;
    for (const PassInfo& provider : offered_) {
      if ((provider.gives & wanted & ~forms_) != 0) add(provider);
    }
    pending_ &= ~wanted;
    passes_.push_back(pass.name);
    forms_ |= pass.gives;
  }

  void add(std::string_view name) {
    const auto pass = std::ranges::find(offered_, name, &PassInfo::name);
    if (pass != offered_.end()) add(*pass);
  }

  void addAny(ByteSource& source) { add(*source.pick(builtIn_.empty() ? own_ : builtIn_)); }

  PassList take() { return std::move(passes_); }

private:
  std::span<const PassInfo> offered_;
  std::vector<const PassInfo*> own_;
  std::vector<const PassInfo*> builtIn_;
  PassList passes_;
  unsigned forms_ = 0;
  unsigned pending_ = 0;
};

Topic chooseTopic(const PassList& named, ByteSource& source) {
  std::vector<Topic> topics;
  for (const Affinity& row : kAffinities) {
    if (std::ranges::count(named, row.pass) != 0)
      topics.insert(topics.end(), row.weight, row.topic);
  }
  return source.percent(80) && !topics.empty() ? source.pick(topics) : source.pick(kUsualTopics);
}

std::string_view passOn(Topic topic, ByteSource& source) {
  std::vector<std::string_view> passes;
  for (const Affinity& row : kAffinities) {
    if (row.topic == topic) passes.insert(passes.end(), row.weight, row.pass);
  }
  return source.pick(passes);
}

/// Most of the cost of a program is the same for any number of passes, and later ones work on what
/// earlier ones wrote. But a later one may also remove an earlier one's mistake.
PassList shortOrder(std::span<const PassInfo> offered, std::optional<Topic> topic,
                    ByteSource& source) {
  Order order(offered);
  for (std::uint32_t count = source.pick({1U, 2U, 3U, 3U, 4U, 5U, 6U, 8U}); count > 0; --count) {
    // A part for each, so that an engine can move or drop one pass.
    ByteSource own = source.split(0);
    if (!order.own().empty() && own.percent(50)) {
      order.add(*own.pick(order.own()));
    } else if (topic && own.percent(85)) {
      order.add(passOn(*topic, own));
    } else {
      order.addAny(own);
    }
  }
  return order.take();
}

PassList longOrder(std::span<const PassInfo> offered, ByteSource& source) {
  Order order(offered);
  // Null stands for any built-in pass. Long orders are cheap, since lowering is paid for once.
  std::vector<const PassInfo*> places(source.between(4, 27));
  for (const PassInfo* own : order.own()) {
    places.insert(places.begin() + source.below(places.size() + 1), own);
  }
  for (const PassInfo* pass : places) {
    if (pass != nullptr) {
      order.add(*pass);
    } else {
      ByteSource own = source.split(0);
      order.addAny(own);
    }
  }
  PassList passes = order.take();
  passes.emplace_back("lower");
  return passes;
}

} // namespace

PassList endingInSpirv(PassList passes) {
  if (!passes.empty() && passes.back() == kEmitStep) passes.pop_back();
  if (passes.empty() || passes.back() != "lower") passes.emplace_back("lower");
  passes.emplace_back(kEmitStep);
  return passes;
}

PassList wholeOrder(std::span<const PassInfo> offered, const PassList& named, ByteSource source) {
  return endingInSpirv(named.empty() ? longOrder(offered, source) : named);
}

PassList passesInComment(const Program& program) {
  constexpr std::string_view kLabel = "; passes:";
  const std::string_view line = lineFrom(program.bytes, kLabel);
  if (program.format != Format::Ir || line.empty()) return {};
  PassList passes = split(trim(line.substr(kLabel.size())), ',');
  for (std::string& pass : passes) pass = std::string(trim(pass));
  return passes;
}

Sample mutantSample(std::span<const PassInfo> offered, const Program& model, const PassList& named,
                    const Draw& draw) {
  Sample sample{.passes = named};
  if (named.empty()) {
    ByteSource source = draw.forPasses();
    Order order(offered);
    if (source.percent(75)) {
      for (const std::string& pass : passesInComment(model)) order.add(pass);
    }
    sample.passes = order.take();
    if (sample.passes.empty() || source.percent(50)) {
      for (std::string& pass : shortOrder(offered, std::nullopt, source))
        sample.passes.push_back(std::move(pass));
    }
  }
  std::vector<std::uint8_t> bytes;
  sample.module = std::make_shared<ir::Module>(mutantOfIr(model, draw.forProgram(bytes)));
  return sample;
}

Sample aimedSample(std::span<const PassInfo> offered, const PassList& named, const Draw& draw) {
  ByteSource source = draw.forPasses();
  GeneratorSettings settings{.size = draw.size};
  Sample sample{.passes = named};
  // A program on a topic need not have any SPIR-V.
  const bool emits = !named.empty() && named.back() == kEmitStep;
  if (draw.size <= kLargestOnTopic && !emits) settings.topic = chooseTopic(named, source);
  if (draw.size >= kSampleSizes.back() || emits) {
    sample.passes = wholeOrder(offered, named, source);
  } else if (named.empty()) {
    sample.passes =
        settings.topic ? shortOrder(offered, settings.topic, source) : longOrder(offered, source);
  }
  std::vector<std::uint8_t> bytes;
  sample.module = std::make_shared<ir::Module>(generate(draw.forProgram(bytes), settings));
  return sample;
}

} // namespace passproof::fuzz
