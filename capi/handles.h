#pragma once

#include <sys/types.h>

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "capi/guard.h"
#include "core/client/client.h"

// What the opaque handles hold, for those that more than one source file needs.

struct stk_bytes {
  std::string value;
};

struct stk_cancel {
  scantoken::Cancel value;
};

struct stk_options {
  scantoken::Options value;
};

struct stk_filter {
  scantoken::Expression value;
};

/// Copied into every handle made from it.
struct stk_client {
  std::shared_ptr<const scantoken::Environment> environment;
  pid_t process;

  [[nodiscard]] bool is_own_process() const;
  /// Fails in a forked child, where locks and connections belong to threads that are gone.
  scantoken::Status CheckProcess() const;
  scantoken::Result<scantoken::Context> Enter(const stk_cancel* cancel) const;
};

struct stk_table {
  stk_client client;
  std::shared_ptr<scantoken::Table> value;
  std::string format;
};

struct stk_scan {
  std::shared_ptr<const scantoken::Scan> value;
};

struct stk_token {
  explicit stk_token(scantoken::Token token);
  scantoken::Token value;
  std::string id;
  std::string root_id;
};

struct stk_commit {
  scantoken::CommitResult value;
};

namespace scantoken::capi {

/// Gives the caller a new handle around `result`, or passes on its failure.
template <typename Handle, typename T>
Status Publish(Result<T> result, Handle** out) {
  STK_TRY(result);
  *out = new Handle{std::move(*result)};
  return Status::OK();
}
Status PublishJson(const Result<Json>& json, stk_bytes** out);
Status PublishToken(Result<std::optional<Token>> token, stk_token** out);

const Options& OptionsOf(const stk_options* options);
Expression FilterOf(const stk_filter* filter);

/// What a call that changes a table needs.
struct Editing {
  Context context;
  std::shared_ptr<TableEditor> editor;
};
Result<Editing> Edit(const stk_table* table, const stk_cancel* cancel);

}  // namespace scantoken::capi
