#pragma once

#include "core/base/status.h"

namespace scantoken {

/// The exception being handled, as OUT_OF_MEMORY or INTERNAL.
Status CurrentExceptionStatus();

/// Runs `body`, which gives a Status, and turns what it throws into one.
template <typename Body>
Status Catch(const Body& body) {
  try {
    return body();
  } catch (...) {
    return CurrentExceptionStatus();
  }
}

}  // namespace scantoken
