#pragma once

#include <arrow/result.h>
#include <arrow/status.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "scantoken/scantoken.h"

namespace scantoken::cli {

/// Ends the command with `scantoken: STATUS: message` and exit status 1.
class Failure : public std::runtime_error {
 public:
  Failure(stk_status status, const std::string& message)
      : std::runtime_error(message), status_(status) {}

  [[nodiscard]] stk_status status() const { return status_; }
  /// The same failure, with the place that caused it in front.
  [[nodiscard]] Failure At(const std::string& place) const {
    return {status_, place + ": " + what()};
  }

 private:
  stk_status status_;
};

/// The command line is wrong: exit status 2.
class UsageError : public Failure {
 public:
  explicit UsageError(const std::string& message) : Failure(STK_INVALID_ARGUMENT, message) {}
};

/// Nobody reads our output any more, which is no failure.
class ClosedPipe : public std::exception {};

/// Tells the user, once and on standard error, of something that does not stop the command.
void Note(const std::string& message);

/// From errno, as in "cannot open 'a.csv': No such file or directory".
Failure SystemFailure(std::string_view action, std::string_view path);

/// Throws unless Arrow succeeded. `doing` begins the message.
void Check(const arrow::Status& status, std::string_view doing);

template <typename T>
T Check(arrow::Result<T> result, std::string_view doing) {
  Check(result.status(), doing);
  return std::move(result).ValueUnsafe();
}

}  // namespace scantoken::cli
