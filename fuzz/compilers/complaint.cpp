#include "passproof/fuzz/compilers/complaint.h"

#include <algorithm>
#include <vector>

#include "passproof/fuzz/support/text.h"

namespace passproof::fuzz {

std::string_view claimIn(std::string_view message) {
  constexpr std::string_view kRejection = "rejects it: ";
  message = message.substr(0, message.find('\n'));
  if (contains(message, kRejection)) {
    message.remove_prefix(message.find(kRejection) + kRejection.size());
  }
  return message.substr(0, message.find(", at `"));
}

std::string plainWordsOf(std::string_view message) {
  constexpr std::size_t kWords = 8;
  std::vector<std::string> plain;
  bool isQuoted = false;
  for (const std::string& word : split(claimIn(message), ' ')) {
    if (plain.size() == kWords) break;
    const bool wasQuoted = isQuoted;
    if (std::ranges::count(word, '`') % 2 != 0) isQuoted = !isQuoted;
    if (wasQuoted || contains(word, "`")) continue;
    if (contains(word, ".cpp:") || contains(word, ".h:")) {
      plain.push_back(word.substr(word.rfind('/') + 1));
    } else if (word != "error:" && word != "line" &&
               word.find_first_of("0123456789%@^./<") == std::string::npos) {
      plain.push_back(word);
    }
  }
  return join(plain, " ");
}

} // namespace passproof::fuzz
