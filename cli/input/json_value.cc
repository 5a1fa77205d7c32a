#include "cli/input/json_value.h"

#include <nlohmann/json.hpp>

#include "cli/output/quoting.h"

namespace scantoken::cli {
namespace {

/// Receives the events of nlohmann's parser, whose names it must use.
class TreeBuilder {
 public:
  explicit TreeBuilder(JsonValue* root) : root_(root) {}

  [[nodiscard]] const std::string& problem() const { return problem_; }

  bool null() { return Add(JsonValue::kNull, ""); }
  bool boolean(bool value) { return Add(JsonValue::kBool, value ? "true" : "false"); }
  // Only -0 is a signed zero: 0 is unsigned.
  bool number_integer(int64_t value) {
    return Add(JsonValue::kNumber, value == 0 ? "-0" : std::to_string(value));
  }
  bool number_unsigned(uint64_t value) { return Add(JsonValue::kNumber, std::to_string(value)); }
  bool number_float(double, const std::string& text) { return Add(JsonValue::kNumber, text); }
  bool string(const std::string& text) { return Add(JsonValue::kString, text); }
  static bool binary(const nlohmann::json::binary_t&) { return false; }
  bool start_object(size_t) { return Open(JsonValue::kObject); }
  bool start_array(size_t) { return Open(JsonValue::kArray); }
  bool end_object() { return Close(); }
  bool end_array() { return Close(); }
  bool key(const std::string& text) {
    key_ = text;
    return true;
  }
  bool parse_error(size_t position, const std::string&, const std::exception& error) {
    const std::string_view why = error.what();
    const size_t start = why.find(" - ") != why.npos ? why.find(" - ") + 3 : why.find(' ') + 1;
    problem_ = "bad JSON at byte " + std::to_string(position) + ": " +
               std::string(why.substr(start, why.find("; last read") - start).substr(0, 200));
    return false;
  }

 private:
  JsonValue& Place() { return open_.empty() ? *root_ : open_.back()->children.emplace_back(); }

  bool Add(JsonValue::Kind kind, std::string text) {
    JsonValue& value = Place();
    value.kind = kind;
    value.text = std::move(text);
    value.key = std::exchange(key_, {});
    last_ = &value;
    return true;
  }

  bool Open(JsonValue::Kind kind) {
    constexpr size_t kDeepest = 128;
    if (open_.size() == kDeepest) {
      problem_ = "the JSON is nested more than 128 deep";
      return false;
    }
    Add(kind, "");
    open_.push_back(last_);
    return true;
  }

  bool Close() {
    open_.pop_back();
    return true;
  }

  JsonValue* root_;
  JsonValue* last_ = nullptr;
  std::vector<JsonValue*> open_;
  std::string key_;
  std::string problem_;
};

/// The position of the quote that closes the string opened at `open`, or the text's size.
size_t EndOfString(std::string_view text, size_t open) {
  size_t at = open + 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return std::min(at, text.size());
}

/// Python, among others, writes these words bare.
std::string QuoteNonFinite(std::string_view text) {
  std::string quoted;
  while (!text.empty()) {
    size_t size = text.front() == '"' ? std::min(EndOfString(text, 0) + 1, text.size()) : 1;
    const char* quote = "";
    for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
      if (!text.starts_with(word)) continue;
      size = word.size();
      quote = "\"";
    }
    quoted.append(quote).append(text.substr(0, size)).append(quote);
    text.remove_prefix(size);
  }
  return quoted;
}

std::string ParseStrictly(std::string_view text, JsonValue* out) {
  out->children.clear();
  TreeBuilder builder(out);
  nlohmann::json::sax_parse(text.data(), text.data() + text.size(), &builder);
  return builder.problem();
}

}  // namespace

std::string JsonValue::ToJson() const {
  if (kind == kNull) return "null";
  if (kind == kString) return JsonString(text);
  if (kind != kArray && kind != kObject) return text;
  std::string json;
  for (const JsonValue& child : children) {
    if (!json.empty()) json += ',';
    json += (kind == kObject ? JsonString(child.key) + ":" : "") + child.ToJson();
  }
  return kind == kObject ? "{" + json + "}" : "[" + json + "]";
}

std::string ParseJson(std::string_view text, JsonValue* out) {
  // The parser would take a zero byte for the end, and ignore the rest.
  if (text.find('\0') != text.npos) return "bad JSON: it holds a zero byte";
  const std::string problem = ParseStrictly(text, out);
  return problem.empty() || ParseStrictly(QuoteNonFinite(text), out).empty() ? "" : problem;
}

size_t BracketedSize(std::string_view text) {
  int64_t depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') at = EndOfString(text, at);
    if (c == '{' || c == '[') ++depth;
    if ((c == '}' || c == ']') && --depth == 0) return at + 1;
  }
  return 0;
}

}  // namespace scantoken::cli
