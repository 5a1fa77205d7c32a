#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace scantoken {

/// XXH3-64. Throughout the core, std::string and std::string_view also carry binary data.
uint64_t Checksum(std::string_view bytes, uint64_t seed = 0);

/// XXH3-128 as 16 big-endian bytes, for ids that must not collide.
std::string Fingerprint(std::string_view bytes);

/// 16 bytes from the operating system's random source.
std::string RandomId();

/// XXH3-64 of data that arrives in pieces.
class RunningChecksum {
 public:
  RunningChecksum();
  ~RunningChecksum();
  void Add(std::string_view bytes);
  [[nodiscard]] uint64_t value() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace scantoken
