#pragma once

#include <chrono>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace scantoken::cli {

/// A command's flags and `-o` options as keys and values: `--split-size` is `split_size`.
/// Each step takes the keys that it understands, so that what is left can be refused by name.
class Settings {
 public:
  using Entry = std::pair<std::string, std::string>;

  void Add(std::string key, std::string value);
  [[nodiscard]] bool Has(std::string_view key) const;
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

  /// Moves out these keys. One that ends in a dot stands for all that begin with it.
  Settings Take(std::initializer_list<std::string_view> keys);
  std::vector<std::string> TakeAll(std::string_view key);
  /// The items of all its values, which have commas between them.
  std::vector<std::string> TakeList(std::string_view key);
  /// These give the last value, and throw UsageError for a bad one.
  std::optional<std::string> TakeText(std::string_view key);
  std::optional<std::string> TakeChoice(std::string_view key,
                                        const std::vector<std::string>& choices);
  std::optional<int64_t> TakeInteger(std::string_view key, int64_t least, int64_t most = INT64_MAX);
  std::optional<std::chrono::milliseconds> TakeDuration(std::string_view key);
  bool TakeFlag(std::string_view key);

  /// Throws if any key is left.
  void RefuseRest() const;

 private:
  std::vector<Entry> entries_;
};

/// What the command line asks for.
struct Request {
  std::vector<std::string> operands;
  Settings settings;
};

/// "--split-size" for "split_size".
std::string FlagOf(std::string_view key);

}  // namespace scantoken::cli
