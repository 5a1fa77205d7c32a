#include <arrow/record_batch.h>

#include <array>
#include <cerrno>
#include <cstdio>

#include "capi/arrow_bridge.h"
#include "capi/handles.h"

using namespace scantoken;
using namespace scantoken::capi;

/// Copies share one scanner.
struct stk_scanner {
  stk_client client;
  std::shared_ptr<Scanner> value;
};

namespace {

/// Our own stream, since Arrow's exporter would turn most statuses into EINVAL.
class StreamView {
 public:
  static void Export(const stk_scanner& scanner, ArrowArrayStream* out) {
    *out = {GetSchema, GetNext, GetLastError, Release, new StreamView(scanner)};
  }

 private:
  explicit StreamView(stk_scanner scanner) : scanner_(std::move(scanner)) {}

  static StreamView& Of(ArrowArrayStream* stream) {
    return *static_cast<StreamView*>(stream->private_data);
  }

  static int GetSchema(ArrowArrayStream* stream, ArrowSchema* out) {
    stk_error* error = nullptr;
    stk_scanner_schema(&Of(stream).scanner_, out, &error);
    return Of(stream).Report(error);
  }

  static int GetNext(ArrowArrayStream* stream, ArrowArray* out) {
    stk_error* error = nullptr;
    stk_scanner_next(&Of(stream).scanner_, 0, out, &error);
    return Of(stream).Report(error);
  }

  static const char* GetLastError(ArrowArrayStream* stream) {
    const auto& text = Of(stream).last_error_;
    return text[0] == '\0' ? nullptr : text.data();
  }

  static void Release(ArrowArrayStream* stream) {
    delete &Of(stream);
    stream->release = nullptr;
  }

  /// Keeps the text of `error`, frees it, and gives its errno.
  int Report(stk_error* error) noexcept {
    if (error == nullptr) return 0;
    const stk_status status = stk_error_status(error);
    const int size = std::snprintf(last_error_.data(), last_error_.size(), "%s: %s",
                                   stk_status_name(status), stk_error_message(error));
    stk_error_free(error);
    // A message that was cut must not end inside a character.
    for (size_t end = last_error_.size() - 1;
         size >= std::ssize(last_error_) && last_error_[--end] & 0x80;)
      last_error_[end] = '\0';
    return ErrnoOf(status);
  }

  static int ErrnoOf(stk_status status) {
    switch (status) {
      case STK_CANCELLED:
        return ECANCELED;
      case STK_OUT_OF_MEMORY:
        return ENOMEM;
      case STK_NOT_FOUND:
        return ENOENT;
      case STK_PERMISSION_DENIED:
        return EACCES;
      case STK_STALE:
      case STK_EXPIRED:
        return ESTALE;
      case STK_UNSUPPORTED:
      case STK_NEEDS_UPGRADE:
        return ENOSYS;
      case STK_INVALID_ARGUMENT:
      case STK_INVALID_TOKEN:
      case STK_LIMIT_EXCEEDED:
        return EINVAL;
      default:
        return EIO;
    }
  }

  stk_scanner scanner_;
  /// Fixed, so that reporting a failure cannot fail.
  std::array<char, 4096> last_error_{};
};

}  // namespace

stk_status stk_scanner_open(const stk_client* client, const stk_token* token,
                            const stk_cancel* cancel, stk_scanner** out, stk_error** error) {
  return Guard(out, error, [&] {
    STK_REQUIRE(client);
    STK_REQUIRE(token);
    STK_ASSIGN(const Context context, client->Enter(cancel));
    STK_ASSIGN(auto scanner, Scanner::Open(context, token->value));
    *out = new stk_scanner{*client, std::move(scanner)};
    return Status::OK();
  });
}

void stk_scanner_free(stk_scanner* scanner) { delete scanner; }

stk_status stk_scanner_schema(stk_scanner* scanner, ArrowSchema* out, stk_error** error) {
  return Guard(out, error, [&] {
    STK_REQUIRE(scanner);
    return ExportColumns(*scanner->value->schema(), out);
  });
}

stk_status stk_scanner_next(stk_scanner* scanner, int64_t max_rows, ArrowArray* out,
                            stk_error** error) {
  return Guard(out, error, [&] {
    STK_REQUIRE(scanner);
    STK_TRY(scanner->client.CheckProcess());
    STK_ASSIGN(const BatchPtr batch, scanner->value->Next(max_rows));
    if (batch == nullptr) return Status::OK();
    Status exported = Catch([&] { return ExportBatch(*batch, out); });
    if (!exported.ok()) scanner->value->Retract(batch->num_rows(), exported);
    return exported;
  });
}

stk_status stk_scanner_arrow_stream(stk_scanner* scanner, ArrowArrayStream* out,
                                    stk_error** error) {
  return Guard(out, error, [&] {
    STK_REQUIRE(scanner);
    StreamView::Export(*scanner, out);
    return Status::OK();
  });
}

stk_status stk_scanner_checkpoint(stk_scanner* scanner, stk_token** out, stk_error** error) {
  return Guard(out, error, [&] {
    STK_REQUIRE(scanner);
    return PublishToken(scanner->value->Checkpoint(), out);
  });
}

double stk_scanner_progress(stk_scanner* scanner) {
  return scanner == nullptr ? 0 : scanner->value->progress();
}

size_t stk_counter_count() { return CounterFields().size(); }

const char* stk_counter_name(size_t index) {
  return index < stk_counter_count() ? CounterFields()[index].name.data() : "";
}

int64_t stk_scanner_counter(stk_scanner* scanner, size_t index) {
  if (scanner == nullptr || index >= stk_counter_count()) return 0;
  return scanner->value->counters().*CounterFields()[index].member;
}
