#include "cli/signals.h"

#include <atomic>
#include <csignal>
#include <ctime>

#include "cli/library.h"

namespace scantoken::cli {
namespace {

// Never freed, because a signal may come at any time.
stk_cancel* signal_cancel = nullptr;
std::atomic<int64_t> stop_millisecond = 0;
std::atomic<bool> finish_writes = false;

void OnSignal(int number) {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const int64_t millisecond = now.tv_sec * 1000 + now.tv_nsec / 1'000'000 + 1;
  int64_t first = 0;
  // Tools such as timeout(1) send one signal twice, which is not a person insisting.
  if (!stop_millisecond.compare_exchange_strong(first, millisecond) && number == SIGINT &&
      millisecond - first > 250) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
  stk_cancel_request(signal_cancel);
}

}  // namespace

void CatchSignals() {
  Call(stk_cancel_new, &signal_cancel);
  // Without SA_RESTART, so that a read or write that is blocked on a pipe notices.
  struct sigaction action = {};
  action.sa_handler = OnSignal;
  sigaction(SIGTERM, &action, nullptr);
  for (const int number : {SIGINT, SIGHUP}) {
    struct sigaction inherited = {};
    sigaction(number, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) sigaction(number, &action, nullptr);
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

const stk_cancel* SignalCancel() { return signal_cancel; }

bool StopRequested() { return stop_millisecond != 0; }

void FinishWritesOnStop() { finish_writes = true; }

const stk_cancel* AbortCancel() { return finish_writes ? nullptr : signal_cancel; }

void ThrowIfStopped() {
  if (StopRequested() && !finish_writes) throw Failure(STK_CANCELLED, "stopped by a signal");
}

}  // namespace scantoken::cli
