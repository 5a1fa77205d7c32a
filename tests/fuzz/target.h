#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <source_location>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/status.h"

namespace scantoken::test {

/// What one fuzzer tries.
struct Target {
  /// Text is also mutated word by word, with the words of the seeds. Binary data is mostly mutated
  /// in place, since one more byte would break every offset in it.
  enum class Layout : uint8_t { kText, kBinary };

  Layout layout = Layout::kBinary;
  /// Valid inputs.
  std::vector<std::string> seeds;
  /// Ends the process, or throws, if it finds a fault. Gives whether all went well with the
  /// input, as it must with a seed.
  std::function<bool(std::string_view input)> run;
};

/// Each fuzzer defines this.
Target MakeTarget();

/// Ends the process unless `holds`.
void Require(bool holds, std::string_view promise,
             std::source_location place = std::source_location::current());

/// Whether `status` is a success. A failure must have one of the `fitting` codes.
bool Succeeded(const Status& status, std::initializer_list<Code> fitting,
               std::source_location place = std::source_location::current());

/// Removes the last `size` bytes and gives them as a number. Choices go at the end of a binary
/// input, so that what comes before them stays aligned.
uint32_t TakeChoice(std::string_view* input, int size = 1);
std::string ChoiceBytes(size_t choice, int size = 1);

/// Removes the first line and gives it.
std::string TakeLine(std::string_view* input);

}  // namespace scantoken::test
