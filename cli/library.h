#pragma once

#include <arrow/type_fwd.h>

#include <memory>
#include <string>
#include <vector>

#include "cli/failure.h"
#include "cli/settings.h"
#include "scantoken/scantoken.h"

namespace scantoken::cli {

using SchemaPtr = std::shared_ptr<arrow::Schema>;
using BatchPtr = std::shared_ptr<arrow::RecordBatch>;

struct FreeHandle {
  void operator()(stk_bytes* handle) const { stk_bytes_free(handle); }
  void operator()(stk_cancel* handle) const { stk_cancel_free(handle); }
  void operator()(stk_client* handle) const { stk_client_free(handle); }
  void operator()(stk_commit* handle) const { stk_commit_free(handle); }
  void operator()(stk_error* handle) const { stk_error_free(handle); }
  void operator()(stk_filter* handle) const { stk_filter_free(handle); }
  void operator()(stk_options* handle) const { stk_options_free(handle); }
  void operator()(stk_scan* handle) const { stk_scan_free(handle); }
  void operator()(stk_scanner* handle) const { stk_scanner_free(handle); }
  void operator()(stk_stages* handle) const { stk_stages_free(handle); }
  void operator()(stk_stream* handle) const { stk_stream_free(handle); }
  void operator()(stk_table* handle) const { stk_table_free(handle); }
  void operator()(stk_token* handle) const { stk_token_free(handle); }
  void operator()(stk_token_list* handle) const { stk_token_list_free(handle); }
  void operator()(stk_writer* handle) const { stk_writer_free(handle); }
};

template <typename T>
using Owned = std::unique_ptr<T, FreeHandle>;

/// Calls a library function with its last argument added, and throws its error.
template <typename Function, typename... Arguments>
void Call(Function function, Arguments... arguments) {
  stk_error* error = nullptr;
  const stk_status status = function(arguments..., &error);
  const Owned<stk_error> owner(error);
  if (status != STK_OK) throw Failure(status, stk_error_message(error));
}

/// Likewise for a function that gives a handle.
template <typename T, typename Function, typename... Arguments>
Owned<T> Make(Function function, Arguments... arguments) {
  T* handle = nullptr;
  Call(function, arguments..., &handle);
  return Owned<T>(handle);
}

/// Likewise for one that gives bytes.
template <typename Function, typename... Arguments>
std::string MakeText(Function function, Arguments... arguments) {
  const auto bytes = Make<stk_bytes>(function, arguments...);
  return {stk_bytes_data(bytes.get()), stk_bytes_size(bytes.get())};
}

SchemaPtr ImportSchema(ArrowSchema* schema);

/// Likewise for one that gives a schema.
template <typename Function, typename... Arguments>
SchemaPtr MakeSchema(Function function, Arguments... arguments) {
  ArrowSchema schema{};
  Call(function, arguments..., &schema);
  return ImportSchema(&schema);
}

Owned<stk_options> ToOptions(const Settings& settings);

/// These take the keys that are theirs from the settings.
Owned<stk_client> OpenClient(Settings& settings);
Owned<stk_table> OpenTable(const stk_client* client, Request& request, Settings more = {});
/// For the data files that the user names, which roots and remaps are not about.
Owned<stk_client> OpenDataClient(Settings settings);
/// All the `where` filters together, or null if there is none.
Owned<stk_filter> TakeFilter(Settings& settings);

/// The library refuses any of `settings` that is not a scan's.
Owned<stk_scan> Plan(const stk_table* table, const Settings& settings, const stk_filter* filter);
std::vector<Owned<stk_token>> Split(const stk_client* client, const stk_token* token,
                                    const Settings& settings, const stk_cancel* cancel);

/// Refuses one of --writer-id and --epoch without the other.
void CheckEpoch(Settings settings);

}  // namespace scantoken::cli
