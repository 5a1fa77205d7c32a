#pragma once

#include "scantoken/scantoken.h"

namespace scantoken::cli {

/// Makes SIGTERM, SIGINT and SIGHUP request a stop, so that the command can tidy up. A later
/// SIGINT ends the process at once.
void CatchSignals();

/// Requested by those signals.
const stk_cancel* SignalCancel();
bool StopRequested();

/// From now on a stop is the command's to act on: reads and writes that it interrupts carry on.
void FinishWritesOnStop();

/// Throws CANCELLED if a stop was requested, unless FinishWritesOnStop was called.
void ThrowIfStopped();
/// SignalCancel, or null if FinishWritesOnStop was called.
const stk_cancel* AbortCancel();

}  // namespace scantoken::cli
