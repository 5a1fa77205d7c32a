#include "cli/settings.h"

#include <algorithm>
#include <charconv>

#include "cli/failure.h"
#include "cli/text.h"

namespace scantoken::cli {
namespace {

[[noreturn]] void Refuse(std::string_view key, std::string_view value, const std::string& wanted) {
  throw UsageError(FlagOf(key) + ": " + Quoted(value) + " is not " + wanted);
}

}  // namespace

std::string FlagOf(std::string_view key) { return "--" + Joined(SplitAt(key, '_'), "-"); }

void Settings::Add(std::string key, std::string value) {
  entries_.emplace_back(std::move(key), std::move(value));
}

bool Settings::Has(std::string_view key) const {
  return std::any_of(entries_.begin(), entries_.end(),
                     [&](const Entry& entry) { return entry.first == key; });
}

Settings Settings::Take(std::initializer_list<std::string_view> keys) {
  Settings taken;
  std::vector<Entry> left;
  for (Entry& entry : entries_) {
    const bool wanted = std::any_of(keys.begin(), keys.end(), [&](std::string_view key) {
      return key.ends_with('.') ? entry.first.starts_with(key) : entry.first == key;
    });
    (wanted ? taken.entries_ : left).push_back(std::move(entry));
  }
  entries_ = std::move(left);
  return taken;
}

std::vector<std::string> Settings::TakeAll(std::string_view key) {
  Settings taken = Take({key});
  std::vector<std::string> values;
  for (Entry& entry : taken.entries_) values.push_back(std::move(entry.second));
  return values;
}

std::vector<std::string> Settings::TakeList(std::string_view key) {
  const std::vector<std::string> values = TakeAll(key);
  return values.empty() ? values : SplitAt(Joined(values, ","), ',');
}

std::optional<std::string> Settings::TakeText(std::string_view key) {
  std::vector<std::string> values = TakeAll(key);
  if (values.empty()) return std::nullopt;
  return std::move(values.back());
}

std::optional<std::string> Settings::TakeChoice(std::string_view key,
                                                const std::vector<std::string>& choices) {
  const auto text = TakeText(key);
  if (!text) return std::nullopt;
  const auto found = std::find(choices.begin(), choices.end(), Lowercase(*text));
  if (found == choices.end()) Refuse(key, *text, "one of " + Joined(choices, ", "));
  return *found;
}

std::optional<int64_t> Settings::TakeInteger(std::string_view key, int64_t least, int64_t most) {
  const auto text = TakeText(key);
  if (!text) return std::nullopt;
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text->data(), text->data() + text->size(), value);
  if (error != std::errc() || *end != '\0' || value < least || value > most) {
    Refuse(key, *text,
           most == INT64_MAX ? "a whole number of at least " + Grouped(least)
                             : "a whole number from " + Grouped(least) + " to " + Grouped(most));
  }
  return value;
}

std::optional<std::chrono::milliseconds> Settings::TakeDuration(std::string_view key) {
  const auto text = TakeText(key);
  if (!text) return std::nullopt;
  uint32_t count = 0;
  const auto [unit, error] = std::from_chars(text->data(), text->data() + text->size(), count);
  constexpr std::pair<std::string_view, int64_t> kUnits[] = {
      {"ms", 1}, {"s", 1000}, {"m", 60'000}, {"h", 3'600'000}, {"d", 86'400'000}};
  for (const auto& [name, milliseconds] : kUnits) {
    if (error != std::errc() || name != unit) continue;
    return std::chrono::milliseconds(count * milliseconds);
  }
  Refuse(key, *text, "a duration such as 200ms, 5s or 1h");
}

bool Settings::TakeFlag(std::string_view key) {
  return TakeChoice(key, {"true", "false"}) == "true";
}

void Settings::RefuseRest() const {
  if (entries_.empty()) return;
  throw Failure(STK_INVALID_ARGUMENT, "unknown option " + Quoted(entries_.front().first) +
                                          " for this command; see its --help");
}

}  // namespace scantoken::cli
