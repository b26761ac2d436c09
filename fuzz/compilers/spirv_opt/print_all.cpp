#include "passproof/fuzz/compilers/spirv_opt/print_all.h"

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "passproof/fuzz/support/text.h"
#include "passproof/ir/spirv/assembly.h"

namespace passproof::fuzz {
namespace {

/// The linked optimiser prints a module as this and eight hexadecimal digits for each word.
constexpr std::string_view kWordsLine = "; Words: ";
constexpr std::size_t kWordDigits = 8;

/// A pass may take ids and use none, which changes only the header.
std::string_view withoutHeader(std::string_view text) {
  constexpr std::size_t kHeaderSize = kWordsLine.size() + 5 * kWordDigits;
  return text.starts_with(kWordsLine) ? text.substr(std::min(kHeaderSize, text.size())) : text;
}

std::string bytesFromDigits(std::string_view digits) {
  std::vector<std::uint32_t> words(digits.size() / kWordDigits);
  for (std::uint32_t& word : words) {
    const std::string_view first = digits.substr(0, kWordDigits);
    std::from_chars(first.data(), first.data() + first.size(), word, 16);
    digits.remove_prefix(kWordDigits);
  }
  return ir::spirv::bytesFromWords(words);
}

} // namespace

bool PrintAllReader::take(std::string& bytes) {
  bool began = false;
  std::size_t start = 0;
  for (std::size_t end = 0; (end = bytes.find('\n', start)) != std::string::npos; start = end + 1) {
    began = takeLine(std::string_view(bytes).substr(start, end - start)) || began;
  }
  bytes.erase(0, start);
  return began;
}

bool PrintAllReader::takeLine(std::string_view line) {
  constexpr std::string_view kBefore = "; IR before pass ";
  constexpr std::string_view kAfterLast = "; IR after last pass";
  constexpr std::string_view kMissing = "Disassembly failed before pass";
  constexpr std::size_t kLogBytes = 64 << 10;

  if (text_) {
    takeSnapshotLine(line);
    return false;
  }
  if (line.starts_with(kBefore) || line.starts_with(kAfterLast)) {
    begin(line.starts_with(kBefore) ? line.substr(kBefore.size()) : "");
    text_.emplace();
    return true;
  }
  if (log_.size() > 2 * kLogBytes) log_.erase(0, log_.size() - kLogBytes);
  log_.append(line).push_back('\n');
  if (!contains(line, kMissing)) return false;
  begin(line.substr(line.find(kMissing) + kMissing.size()));
  previous_.reset();
  return true;
}

/// Each snapshot is announced by the pass that will read it, and is the work of the one before.
void PrintAllReader::begin(std::string_view pass) {
  textEndsPass_ = !running_.empty();
  if (textEndsPass_) snapshots_.push_back({.pass = running_, .state = Snapshot::State::Missing});
  running_ = trim(pass);
}

void PrintAllReader::takeSnapshotLine(std::string_view line) {
  if (!insideString_) {
    if (line.empty()) {
      finishSnapshot();
      return;
    }
    // What passes leave of deleted instructions. The final module has none, and none is valid
    // outside a block.
    if (line == "OpNop") return;
  }
  // Embedded source can hold anything, even blank lines and markers.
  constexpr std::string_view kSpecial = "\"\\";
  if (insideString_ || line.find('"') != std::string_view::npos) {
    for (std::size_t at = line.find_first_of(kSpecial); at != std::string_view::npos;
         at = line.find_first_of(kSpecial, at + (line[at] == '\\' ? 2 : 1))) {
      if (line[at] == '"') insideString_ = !insideString_;
    }
  }
  text_->append(line).push_back('\n');
}

void PrintAllReader::finishSnapshot() {
  if (textEndsPass_) {
    Snapshot& snapshot = snapshots_.back();
    if (previous_ && withoutHeader(*text_) == withoutHeader(*previous_)) {
      snapshot.state = Snapshot::State::Unchanged;
    } else if (text_->starts_with(kWordsLine)) {
      snapshot.state = Snapshot::State::Changed;
      snapshot.program = {Format::Spirv, bytesFromDigits(text_->substr(kWordsLine.size()))};
    } else {
      snapshot.state = Snapshot::State::Changed;
      snapshot.program = {Format::SpirvAssembly, header_ + *text_};
    }
  }
  previous_ = std::move(text_);
  text_.reset();
}

} // namespace passproof::fuzz
