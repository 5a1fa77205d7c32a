#include "core/base/checksum.h"

#include <sys/random.h>

#include <cerrno>
#include <system_error>

// Compiled in, so that the installed library needs no libxxhash.
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace scantoken {

uint64_t Checksum(std::string_view bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::string Fingerprint(std::string_view bytes) {
  XXH128_canonical_t canonical;
  XXH128_canonicalFromHash(&canonical, XXH3_128bits(bytes.data(), bytes.size()));
  return {reinterpret_cast<const char*>(canonical.digest), sizeof(canonical.digest)};
}

std::string RandomId() {
  std::string id(16, '\0');
  if (getentropy(id.data(), id.size()) != 0) {
    throw std::system_error(errno, std::generic_category(), "no random source");
  }
  return id;
}

struct RunningChecksum::State {
  XXH3_state_t hash;
};

RunningChecksum::RunningChecksum() : state_(std::make_unique<State>()) {
  XXH3_64bits_reset(&state_->hash);
}

RunningChecksum::~RunningChecksum() = default;

void RunningChecksum::Add(std::string_view bytes) {
  XXH3_64bits_update(&state_->hash, bytes.data(), bytes.size());
}

uint64_t RunningChecksum::value() const { return XXH3_64bits_digest(&state_->hash); }

}  // namespace scantoken
