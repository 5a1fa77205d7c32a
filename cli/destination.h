#pragma once

#include <string>
#include <string_view>

#include "cli/files.h"

namespace scantoken::cli {

/// Where output goes. A regular file appears whole, at Publish, or not at all; standard output
/// ("-"), pipes and devices get the bytes as they come.
class Destination {
 public:
  explicit Destination(const std::string& path = "-");
  Destination(const Destination&) = delete;
  ~Destination();

  [[nodiscard]] bool is_terminal() const { return is_terminal_; }
  [[nodiscard]] bool is_atomic() const { return !temporary_.empty(); }

  void Write(std::string_view bytes);
  void Flush();
  /// Flushes, and makes the bytes durable if they are in a file.
  void Sync();
  void Publish();

 private:
  void OpenTemporary();

  std::string name_;
  std::string target_;
  std::string temporary_;
  Descriptor file_;
  std::string buffer_;
  bool is_terminal_ = false;
};

/// Removes what a Destination in `folder` left there when its process was killed.
void RemoveAbandonedFiles(const std::string& folder);

/// Replaces a small file atomically and durably.
void PublishFile(const std::string& path, std::string_view bytes);
/// Writes to standard output.
inline void Print(std::string_view text) { PublishFile("-", text); }

}  // namespace scantoken::cli
