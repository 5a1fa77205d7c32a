#include "core/base/status.h"

#include <array>
#include <memory>

namespace scantoken {
namespace {

constexpr std::array kCodeNames = {"OK",
                                   "INVALID_ARGUMENT",
                                   "NOT_FOUND",
                                   "ALREADY_EXISTS",
                                   "UNSUPPORTED",
                                   "LIMIT_EXCEEDED",
                                   "PERMISSION_DENIED",
                                   "INVALID_TOKEN",
                                   "CORRUPT",
                                   "NEEDS_UPGRADE",
                                   "STALE",
                                   "EXPIRED",
                                   "IO",
                                   "CONFLICT",
                                   "OUT_OF_MEMORY",
                                   "OUTCOME_UNKNOWN",
                                   "CANCELLED",
                                   "INTERNAL"};

class CodeDetail final : public arrow::StatusDetail {
 public:
  static constexpr std::string_view kTypeId = "scantoken";

  explicit CodeDetail(Code code) : code_(code) {}
  [[nodiscard]] const char* type_id() const override { return kTypeId.data(); }
  [[nodiscard]] std::string ToString() const override { return CodeName(code_); }
  [[nodiscard]] Code code() const { return code_; }

 private:
  Code code_;
};

const CodeDetail* DetailOf(const Status& status) {
  const auto& detail = status.detail();
  if (detail == nullptr || detail->type_id() != CodeDetail::kTypeId) return nullptr;
  return static_cast<const CodeDetail*>(detail.get());
}

std::string WithContext(std::string_view context, const Status& status) {
  return context.empty() ? status.message() : std::string(context) + ": " + status.message();
}

}  // namespace

const char* CodeName(Code code) noexcept {
  const auto index = static_cast<size_t>(code);
  return index < kCodeNames.size() ? kCodeNames[index] : "UNKNOWN";
}

Status MakeError(Code code, std::string message) {
  return {arrow::StatusCode::UnknownError, std::move(message), std::make_shared<CodeDetail>(code)};
}

Code CodeOf(const Status& status) {
  if (const CodeDetail* detail = DetailOf(status)) return detail->code();
  switch (status.code()) {
    case arrow::StatusCode::OK:
      return Code::kOk;
    case arrow::StatusCode::OutOfMemory:
      return Code::kOutOfMemory;
    case arrow::StatusCode::KeyError:
    case arrow::StatusCode::TypeError:
    case arrow::StatusCode::Invalid:
    case arrow::StatusCode::IndexError:
      return Code::kInvalidArgument;
    case arrow::StatusCode::IOError:
      return Code::kIo;
    case arrow::StatusCode::CapacityError:
      return Code::kLimitExceeded;
    case arrow::StatusCode::Cancelled:
      return Code::kCancelled;
    case arrow::StatusCode::NotImplemented:
      return Code::kUnsupported;
    case arrow::StatusCode::AlreadyExists:
      return Code::kAlreadyExists;
    default:
      return Code::kInternal;
  }
}

Status Annotate(const Status& status, std::string_view context) {
  return status.ok() ? status : status.WithMessage(WithContext(context, status));
}

Status Blame(const Status& status, Code code, std::string_view context) {
  const Code cause = CodeOf(status);
  // Arrow reports a damaged page as an I/O error, so only our own codes are taken at their word.
  const bool lies_elsewhere =
      DetailOf(status) != nullptr
          ? cause != Code::kInvalidArgument && cause != Code::kCorrupt
          : cause == Code::kOk || cause == Code::kOutOfMemory || cause == Code::kCancelled;
  return lies_elsewhere ? Annotate(status, context) : MakeError(code, WithContext(context, status));
}

}  // namespace scantoken
