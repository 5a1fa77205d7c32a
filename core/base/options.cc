#include "core/base/options.h"

#include <algorithm>

#include "core/base/text.h"

namespace scantoken {

OptionReader::OptionReader(const Options& options, std::string subject)
    : options_(options), subject_(std::move(subject)) {}

std::vector<std::string> OptionReader::List(std::string_view key) {
  known_keys_.emplace_back(key);
  std::vector<std::string> values;
  for (const auto& [name, value] : options_) {
    if (name == key) values.push_back(value);
  }
  return values;
}

std::optional<std::string> OptionReader::Text(std::string_view key) {
  std::vector<std::string> values = List(key);
  if (values.empty()) return std::nullopt;
  return std::move(values.back());
}

std::optional<bool> OptionReader::Flag(std::string_view key) {
  const auto choice = Choice(key, {"false", "true"});
  if (!choice) return std::nullopt;
  return *choice == 1;
}

std::optional<int64_t> OptionReader::Integer(std::string_view key, int64_t least, int64_t most) {
  const auto text = Text(key);
  if (!text) return std::nullopt;
  const auto value = ParseInteger(*text);
  if (value && *value >= least && *value <= most) return value;
  const std::string range = most == INT64_MAX
                                ? "of at least " + std::to_string(least)
                                : "from " + std::to_string(least) + " to " + std::to_string(most);
  Refuse(key, Quote(*text) + " is not a whole number " + range);
  return std::nullopt;
}

std::optional<int64_t> OptionReader::ByteSize(std::string_view key, int64_t least) {
  const auto text = Text(key);
  if (!text) return std::nullopt;
  const auto value = ParseByteSize(*text);
  if (value && *value >= least) return value;
  Refuse(key, Quote(*text) + " is not a size of at least " + std::to_string(least) +
                  "; write bytes, or a size such as 64MiB");
  return std::nullopt;
}

std::optional<std::chrono::microseconds> OptionReader::Duration(std::string_view key) {
  const auto text = Text(key);
  if (!text) return std::nullopt;
  const auto value = ParseDuration(*text);
  if (!value) Refuse(key, Quote(*text) + " is not a duration such as 0s, 90m, 12h or 7d");
  return value;
}

std::optional<int> OptionReader::Choice(std::string_view key,
                                        const std::vector<std::string>& choices) {
  const auto text = Text(key);
  if (!text) return std::nullopt;
  const auto found = std::find(choices.begin(), choices.end(), ToLower(*text));
  if (found != choices.end()) return static_cast<int>(found - choices.begin());
  Refuse(key, Quote(*text) + " is not one of " + Join(choices, ", "));
  return std::nullopt;
}

void OptionReader::Refuse(std::string_view key, std::string_view why) {
  first_error_ &= Error(Code::kInvalidArgument, subject_, " option ", Quote(key), ": ", why);
}

Status OptionReader::Finish() const {
  STK_TRY(first_error_);
  for (const auto& [key, value] : options_) {
    if (std::find(known_keys_.begin(), known_keys_.end(), key) == known_keys_.end()) {
      return Error(Code::kInvalidArgument, "unknown ", subject_, " option ", Quote(key),
                   Suggest(key, known_keys_));
    }
  }
  return Status::OK();
}

}  // namespace scantoken
