#pragma once

#include <cstdint>

// In a fuzzer, ids and times are the same in every run, so that a saved input does the same again.
// Nothing is synced either, which would only take time.

namespace scantoken::test {

/// What the core takes for random ids follows from `seed` from now on.
void SeedIds(uint64_t seed);

/// While this lives, it is September 2020. Files are later than that, so no lease ever ends.
class FrozenClock {
 public:
  FrozenClock();
  ~FrozenClock();
  FrozenClock(const FrozenClock&) = delete;
  FrozenClock& operator=(const FrozenClock&) = delete;
};

}  // namespace scantoken::test
