#include "tests/fuzz/target.h"

#include <algorithm>
#include <cstdlib>
#include <iostream>

namespace scantoken::test {

void Require(bool holds, std::string_view promise, std::source_location place) {
  if (holds) return;
  std::cerr << "BROKEN at " << place.file_name() << ":" << place.line() << ": " << promise << '\n';
  std::abort();
}

bool Succeeded(const Status& status, std::initializer_list<Code> fitting,
               std::source_location place) {
  if (status.ok()) return true;
  const Code code = CodeOf(status);
  if (std::find(fitting.begin(), fitting.end(), code) == fitting.end()) {
    Require(false, std::string(CodeName(code)) + " does not fit: " + status.message(), place);
  }
  Require(!status.message().empty(), "a failure says why", place);
  return false;
}

uint32_t TakeChoice(std::string_view* input, int size) {
  uint32_t choice = 0;
  for (; size > 0 && !input->empty(); --size) {
    choice = choice << 8 | static_cast<uint8_t>(input->back());
    input->remove_suffix(1);
  }
  return choice;
}

std::string ChoiceBytes(size_t choice, int size) {
  std::string bytes;
  for (; size > 0; --size, choice >>= 8) bytes += static_cast<char>(choice);
  Require(choice == 0, "the choice fits its bytes");
  return bytes;
}

std::string TakeLine(std::string_view* input) {
  const std::string_view line = input->substr(0, input->find('\n'));
  input->remove_prefix(std::min(input->size(), line.size() + 1));
  return std::string(line);
}

}  // namespace scantoken::test
