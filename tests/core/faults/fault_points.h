#pragma once

#include <functional>

#include "tests/core/faults/world.h"

namespace scantoken::test {

/// How a disturbed piece of work ended.
struct Ending {
  Status status;
  /// Its process died, so nobody saw `status`, unless that is success.
  bool was_killed = false;
};

/// Runs `work` on a copy of `start` for every fault point: each change to the disk in turn fails,
/// is cut short, kills the process, or finds the disk full for good, and each read fails. After
/// each run, and after one with no fault, `check` gets the world, working again but with nothing
/// more synced. Stops at the first failure.
void AtEveryFaultPoint(const World& start, const std::function<Status(World&)>& work,
                       const std::function<void(World&, const Ending&)>& check);

/// Calls `check` with what each power cut now would leave of `world`.
void AfterEachPowerCut(const World& world, const std::function<void(World&)>& check);

}  // namespace scantoken::test
