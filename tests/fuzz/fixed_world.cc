#include "tests/fuzz/fixed_world.h"

#include <atomic>
#include <chrono>
#include <csignal>

#include "tests/support/random_data.h"

namespace scantoken::test {
namespace {

using Moment = std::chrono::system_clock::time_point;
constexpr Moment kFrozenMoment{std::chrono::seconds(1'600'000'000)};

Random id_source(0);
std::atomic<bool> is_frozen = false;

/// libFuzzer looks for hangs from a handler of this signal, and needs the true time there.
bool IsHandlingAlarm() {
  sigset_t blocked;
  return pthread_sigmask(SIG_BLOCK, nullptr, &blocked) == 0 && sigismember(&blocked, SIGALRM) == 1;
}

}  // namespace

// The linker sends calls here: see CMakeLists.txt.
int SkipSync(int descriptor) asm("__wrap_fsync");
int FixedEntropy(uint8_t* bytes, size_t size) asm("__wrap_getentropy");
Moment FixedNow() asm("__wrap__ZNSt6chrono3_V212system_clock3nowEv");
Moment TrueNow() asm("__real__ZNSt6chrono3_V212system_clock3nowEv");

int SkipSync(int /*descriptor*/) { return 0; }

int FixedEntropy(uint8_t* bytes, size_t size) {
  for (size_t i = 0; i < size; ++i) bytes[i] = static_cast<uint8_t>(id_source.Bits());
  return 0;
}

Moment FixedNow() { return is_frozen && !IsHandlingAlarm() ? kFrozenMoment : TrueNow(); }

void SeedIds(uint64_t seed) { id_source = Random(seed); }

FrozenClock::FrozenClock() { is_frozen = true; }

FrozenClock::~FrozenClock() { is_frozen = false; }

}  // namespace scantoken::test
