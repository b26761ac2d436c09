#include "passproof/fuzz/compilers/builtin/protocol/protocol.h"

#include "passproof/fuzz/support/wire.h"

PASSPROOF_WIRE(passproof::fuzz::PassInfo, name, help, members)
PASSPROOF_WIRE(passproof::fuzz::Introduction, version, offered)
PASSPROOF_WIRE(passproof::fuzz::Request, kind, seed, bytes, passes)
PASSPROOF_WIRE(passproof::fuzz::Report, kind, text)

namespace passproof::fuzz {

template <typename Message> std::string encodeMessage(const Message& message) {
  return wire::encode(message);
}

template <typename Message> std::optional<Message> takeMessage(std::string& bytes) {
  return wire::take<Message>(bytes);
}

template std::string encodeMessage(const Introduction&);
template std::optional<Introduction> takeMessage(std::string&);
template std::string encodeMessage(const Request&);
template std::optional<Request> takeMessage(std::string&);
template std::string encodeMessage(const Report&);
template std::optional<Report> takeMessage(std::string&);
template std::string encodeMessage(const std::vector<std::string>&);
template std::optional<std::vector<std::string>> takeMessage(std::string&);

} // namespace passproof::fuzz
