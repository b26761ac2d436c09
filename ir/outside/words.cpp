#include "passproof/ir/outside/words.h"

namespace passproof::ir::outside {

std::string_view wordsFor(AtomicKind kind) {
  switch (kind) {
  case AtomicKind::Load: return "load";
  case AtomicKind::Store: return "store";
  case AtomicKind::Exchange: return "exchange";
  case AtomicKind::Compare: return "compare";
  case AtomicKind::Add: return "add";
  case AtomicKind::Sub: return "sub";
  case AtomicKind::SMin: return "smin";
  case AtomicKind::UMin: return "umin";
  case AtomicKind::SMax: return "smax";
  case AtomicKind::UMax: return "umax";
  case AtomicKind::And: return "and";
  case AtomicKind::Or: return "or";
  case AtomicKind::Xor: return "xor";
  case AtomicKind::FAdd: return "fadd";
  case AtomicKind::FMin: return "fmin";
  case AtomicKind::FMax: return "fmax";
  }
  return {};
}

std::string_view wordsFor(BarrierKind kind) {
  switch (kind) {
  case BarrierKind::Control: return "control";
  case BarrierKind::Memory: return "memory";
  case BarrierKind::BeforeAtomic: return "memory before an atomic";
  case BarrierKind::AfterAtomic: return "memory after an atomic";
  case BarrierKind::BeginInterlock: return "begin interlock";
  case BarrierKind::EndInterlock: return "end interlock";
  }
  return {};
}

std::string_view wordsFor(ImageVerb verb) {
  switch (verb) {
  case ImageVerb::Sample: return "sample";
  case ImageVerb::Gather: return "gather";
  case ImageVerb::Fetch: return "fetch";
  case ImageVerb::Read: return "read";
  case ImageVerb::Write: return "write";
  case ImageVerb::Update: return "update";
  case ImageVerb::Size: return "size";
  case ImageVerb::Levels: return "levels";
  case ImageVerb::Samples: return "samples";
  case ImageVerb::Level: return "level";
  }
  return {};
}

std::string_view wordsFor(Dimension dimension) {
  switch (dimension) {
  case Dimension::Line: return "1d";
  case Dimension::Plane: return "2d";
  case Dimension::Volume: return "3d";
  case Dimension::Cube: return "cube";
  case Dimension::Rect: return "rect";
  case Dimension::Buffer: return "buffer";
  case Dimension::Subpass: return "subpass";
  }
  return {};
}

std::string_view wordsFor(TexelKind kind) {
  switch (kind) {
  case TexelKind::Float: return "f";
  case TexelKind::Signed: return "i";
  case TexelKind::Unsigned: return "u";
  }
  return {};
}

std::string_view wordsFor(ImageRole role) {
  switch (role) {
  case ImageRole::Image: return "image";
  case ImageRole::Sampler: return "sampler";
  case ImageRole::At: return "at";
  case ImageRole::Offset: return "offset";
  case ImageRole::Lod: return "lod";
  case ImageRole::MinLod: return "minlod";
  case ImageRole::Bias: return "bias";
  case ImageRole::Dx: return "dx";
  case ImageRole::Dy: return "dy";
  case ImageRole::Reference: return "reference";
  case ImageRole::Channel: return "channel";
  case ImageRole::Sample: return "sample";
  case ImageRole::Value: return "value";
  case ImageRole::Offsets: return "offsets";
  case ImageRole::Unknown: return "?";
  }
  return {};
}

std::string_view wordsFor(ByAddress access) {
  switch (access) {
  case ByAddress::Peek: return "peek";
  case ByAddress::Poke: return "poke";
  case ByAddress::Length: return "length";
  }
  return {};
}

std::string_view wordsFor(Sharing sharing) {
  switch (sharing) {
  case Sharing::Private: return "private";
  case Sharing::NonPrivate: return "nonprivate";
  case Sharing::Subgroup: return "subgroup";
  case Sharing::Workgroup: return "workgroup";
  case Sharing::Device: return "device";
  }
  return {};
}

std::string_view wordsFor(Promise promise) {
  switch (promise) {
  case Promise::Aligned: return "promise aligned";
  case Promise::Readable: return "promise readable";
  case Promise::Writable: return "promise writable";
  case Promise::Pure: return "promise pure";
  case Promise::InRange: return "promise in range";
  case Promise::RayHit: return "promise hit";
  case Promise::Descriptor: return "promise descriptor";
  case Promise::Distinct: return "promise distinct";
  case Promise::RayQuestion: return "promise ray question";
  case Promise::Uniform: return "promise uniform";
  }
  return {};
}

std::string_view wordsFor(OldValue value) {
  switch (value) {
  case OldValue::Texel: return "updated texel";
  case OldValue::Number: return "altered number";
  }
  return {};
}

std::string_view wordsFor(InterpolateAt at) {
  switch (at) {
  case InterpolateAt::Centroid: return "InterpolateAtCentroid";
  case InterpolateAt::Sample: return "InterpolateAtSample";
  case InterpolateAt::Offset: return "InterpolateAtOffset";
  }
  return {};
}

std::string_view wordsFor(Condition condition) {
  switch (condition) {
  case Condition::StartsAsHelper: return "helper";
  case Condition::MissesTexels: return "missing texels";
  }
  return {};
}

std::string_view wordsFor(Handover handover) {
  switch (handover) {
  case Handover::Ray: return "trace ray";
  case Handover::Callable: return "execute callable";
  case Handover::Intersection: return "report intersection";
  case Handover::EndOfRay: return "terminate ray";

  case Handover::MeshTasks: return "emit mesh tasks";
  case Handover::Reply: return "reply";
  }
  return {};
}

} // namespace passproof::ir::outside
