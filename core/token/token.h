#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "core/source/part.h"

namespace scantoken {

/// A part together with its serialized form. Immutable and cheap to copy.
class Token {
 public:
  /// LIMIT_EXCEEDED if it would be larger than the part's largest token size.
  static Result<Token> Encode(Part part);
  /// Copies `bytes`, verifies the copy and its checksum, and refuses unknown features. The
  /// format's work is not looked into.
  static Result<Token> Parse(std::string_view bytes);
  /// From base64, with white space around it allowed.
  static Result<Token> ParseText(std::string_view text);
  /// How long Encode's bytes would be, whatever the largest token size.
  static Result<int64_t> EncodedSize(const Part& part);

  [[nodiscard]] const Part& part() const { return state_->part; }
  [[nodiscard]] std::string_view bytes() const { return state_->bytes; }
  /// 16 bytes that follow from the contents.
  [[nodiscard]] const std::string& id() const { return state_->id; }
  [[nodiscard]] const std::string& root_id() const {
    return part().root_id.empty() ? id() : part().root_id;
  }
  /// A token for `part`, which was split, narrowed or left over from this one.
  Result<Token> Derive(Part part) const;

 private:
  struct State {
    Part part;
    std::string bytes;
    std::string id;
  };
  explicit Token(State state) : state_(std::make_shared<const State>(std::move(state))) {}
  std::shared_ptr<const State> state_;
};

}  // namespace scantoken
