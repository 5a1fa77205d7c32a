#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/status.h"

namespace scantoken {

/// Keys and values in the order given. A key may repeat.
using Options = std::vector<std::pair<std::string, std::string>>;

/// Reads typed values out of Options. A getter gives the last value of its key, or nothing if the
/// key is absent or the value is bad; Finish reports the first bad value or unknown key.
class OptionReader {
 public:
  /// `subject` names what is being configured, such as "scan". `options` must outlive the reader.
  OptionReader(const Options& options, std::string subject);

  std::optional<std::string> Text(std::string_view key);
  /// Every value of a key that may repeat.
  std::vector<std::string> List(std::string_view key);
  std::optional<bool> Flag(std::string_view key);
  std::optional<int64_t> Integer(std::string_view key, int64_t least, int64_t most = INT64_MAX);
  std::optional<int64_t> ByteSize(std::string_view key, int64_t least = 1);
  std::optional<std::chrono::microseconds> Duration(std::string_view key);
  /// The index of the value among `choices`.
  std::optional<int> Choice(std::string_view key, const std::vector<std::string>& choices);

  /// Records that the value of `key` is bad, for checks that the getters do not make.
  void Refuse(std::string_view key, std::string_view why);
  Status Finish() const;

 private:
  const Options& options_;
  std::string subject_;
  std::vector<std::string> known_keys_;
  Status first_error_;
};

}  // namespace scantoken
