#include "passproof/fuzz/compilers/builtin/protocol/protocol.h"

#include "passproof/fuzz/support/wire.h"

PASSPROOF_WIRE(passproof::fuzz::PassInfo, name, help, members, needs, gives, isOwn)
PASSPROOF_WIRE(passproof::fuzz::Introduction, version, offered)
PASSPROOF_WIRE(passproof::fuzz::Request, text, passes)

namespace passproof::fuzz {

template <typename Message> std::string encodeMessage(const Message& message) {
  return wire::encode(message);
}

template <typename Message> std::optional<Message> takeMessage(std::string& bytes) {
  return wire::take<Message>(bytes);
}

// A report's text follows its kind as it is. The library reads a string a byte at a time, which for
// the snapshots of a pipeline would add 6% to all the work of testing them.
template <> std::string encodeMessage(const Report& message) {
  return wire::frame(wire::encode(message.kind) + message.text);
}

template <> std::optional<Report> takeMessage(std::string& bytes) {
  std::optional<std::string> payload = wire::takeFrame(bytes);
  if (!payload) return std::nullopt;
  return Report{.kind = wire::take<Report::Kind>(*payload).value(), .text = std::move(*payload)};
}

template std::string encodeMessage(const Introduction&);
template std::optional<Introduction> takeMessage(std::string&);
template std::string encodeMessage(const Request&);
template std::optional<Request> takeMessage(std::string&);

} // namespace passproof::fuzz
