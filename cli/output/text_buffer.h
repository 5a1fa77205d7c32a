#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <string_view>

namespace scantoken::cli {

/// Growing text that values are printed straight into. Unlike std::string it lends out room
/// without clearing it first.
class TextBuffer {
 public:
  /// Room for `size` more bytes. Call Advance with the end of what was written there.
  char* Reserve(size_t size) {
    if (size_ + size >= capacity_) Grow(size);
    return data_.get() + size_;
  }
  void Advance(const char* end) { size_ = end - data_.get(); }

  void Append(char c) {
    *Reserve(1) = c;
    ++size_;
  }
  void Append(std::string_view text) {
    std::copy(text.begin(), text.end(), Reserve(text.size()));
    size_ += text.size();
  }
  void Clear() { size_ = 0; }

  [[nodiscard]] std::string_view view() const { return {data_.get(), size_}; }
  [[nodiscard]] size_t capacity() const { return capacity_; }

 private:
  void Grow(size_t more) {
    capacity_ = std::max(capacity_ * 2, size_ + more + 64);
    auto larger = std::make_unique_for_overwrite<char[]>(capacity_);
    std::copy_n(data_.get(), size_, larger.get());
    data_ = std::move(larger);
  }

  std::unique_ptr<char[]> data_;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace scantoken::cli
