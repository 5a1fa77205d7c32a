#pragma once

#include <scantoken/scantoken.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace scantoken::test {

inline constexpr int kThreads = 4;

template <typename T>
using Handle = std::shared_ptr<T>;
using Pairs = std::vector<std::pair<std::string, std::string>>;
using Ids = std::vector<int64_t>;

struct Failure : std::runtime_error {
  Failure(stk_status status, const char* message) : runtime_error(message), status(status) {}
  stk_status status;
};

/// Calls a function of the C ABI, whose last argument is left out, and throws its Failure.
template <typename Function, typename... Arguments>
void Call(Function function, Arguments... arguments) {
  stk_error* error = nullptr;
  const stk_status status = function(arguments..., &error);
  const std::unique_ptr<stk_error, void (*)(stk_error*)> owner(error, stk_error_free);
  if (status != STK_OK) throw Failure(status, stk_error_message(error));
}

/// The same for one that gives a handle, which is left out too.
template <typename T, typename Function, typename... Arguments>
Handle<T> Make(void (*free)(T*), Function function, Arguments... arguments) {
  T* out = nullptr;
  Call(function, arguments..., &out);
  return {out, free};
}

template <typename Function, typename... Arguments>
std::string Text(Function function, Arguments... arguments) {
  const auto bytes = Make(stk_bytes_free, function, arguments...);
  return {stk_bytes_data(bytes.get()), stk_bytes_size(bytes.get())};
}

/// How many columns the schema has that a function gives.
template <typename Function, typename... Arguments>
int64_t ColumnCount(Function function, Arguments... arguments) {
  ArrowSchema schema;
  Call(function, arguments..., &schema);
  const int64_t count = schema.n_children;
  schema.release(&schema);
  return count;
}

Handle<stk_options> Options(const Pairs& pairs);
Handle<stk_filter> Filter(const std::string& text);
Handle<stk_client> Client(Pairs options = {});
Handle<stk_table> Open(const Handle<stk_client>& client, const std::string& path);
Handle<stk_scan> Plan(const Handle<stk_table>& table, const Pairs& options = {},
                      const stk_filter* filter = nullptr);
std::vector<Handle<stk_token>> Tokens(const Handle<stk_scan>& scan);
Handle<stk_scanner> Scanner(const Handle<stk_client>& client, const Handle<stk_token>& token,
                            const stk_cancel* cancel = nullptr);
/// Null at the end.
Handle<ArrowArray> Next(const Handle<stk_scanner>& scanner, int64_t max_rows = 0);

/// Adds the first column, an int64.
void AddIds(const ArrowArray& batch, Ids* ids);
void AddIds(const Handle<stk_client>& client, const Handle<stk_token>& token, Ids* ids);
/// Sorted.
Ids ReadIds(const Handle<stk_client>& client, const Handle<stk_scan>& scan);
Ids Range(int64_t begin, int64_t end);
Ids Sorted(Ids ids);

/// Runs `work` on `count` threads that start together, giving each its number.
void Together(const std::function<void(int)>& work, int count = kThreads);

}  // namespace scantoken::test
