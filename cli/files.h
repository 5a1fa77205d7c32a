#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace scantoken::cli {

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }

 private:
  int number_;
};

/// "standard input" for "-", else the path.
std::string InputName(const std::string& path);
/// "-" is standard input.
Descriptor OpenForReading(const std::string& path);
/// Gives 0 at the end. `name` is for messages.
size_t ReadSome(int descriptor, char* data, size_t size, std::string_view name);
void WriteAll(int descriptor, std::string_view bytes, std::string_view name);

/// A whole text file as UTF-8, without a byte order mark. "-" is standard input.
std::string ReadTextFile(const std::string& path);
/// The argument itself, or the file that it names as `@FILE`.
std::string TextOrFile(const std::string& argument);

std::string FolderOf(const std::string& path);
/// These make what was written durable. `name` is for messages.
void SyncDescriptor(int descriptor, std::string_view name);
void SyncFolderOf(const std::string& path);

bool Exists(const std::string& path);
bool IsFolder(const std::string& path);
/// Absolute and free of links. The last part need not exist.
std::string RealPath(const std::string& path);
/// Makes a folder and its parents, durably.
void MakeFolders(const std::string& path);

}  // namespace scantoken::cli
