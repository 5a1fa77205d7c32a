#include "capi/arrow_bridge.h"
#include "capi/handles.h"

using namespace scantoken;
using namespace scantoken::capi;

struct stk_stream {
  stk_client client;
  std::shared_ptr<Stream> value;
};

stk_status stk_stream_new(const stk_table* table, const stk_options* options,
                          const stk_filter* filter, const stk_cancel* cancel, stk_stream** out,
                          stk_error** error) {
  return Guard(out, error, [&] {
    STK_REQUIRE(table);
    STK_ASSIGN(const Context context, table->client.Enter(cancel));
    STK_ASSIGN(const auto config, StreamConfig::Parse(OptionsOf(options), FilterOf(filter)));
    STK_ASSIGN(auto stream, table->value->NewStream(context, config));
    *out = new stk_stream{table->client, std::move(stream)};
    return Status::OK();
  });
}

void stk_stream_free(stk_stream* stream) { delete stream; }

stk_status stk_stream_schema(const stk_stream* stream, ArrowSchema* out, stk_error** error) {
  return Guard(out, error, [&] {
    STK_REQUIRE(stream);
    return ExportOutputSchema(stream->value->spec(), out);
  });
}

stk_status stk_stream_initial_offset(const stk_stream* stream, const stk_cancel* cancel,
                                     stk_bytes** out, stk_error** error) {
  return Guard(out, error, [&] {
    STK_REQUIRE(stream);
    STK_ASSIGN(const Context context, stream->client.Enter(cancel));
    return Publish(stream->value->InitialOffset(context), out);
  });
}

stk_status stk_stream_next_offset(const stk_stream* stream, const char* start, size_t start_size,
                                  const stk_options* options, const stk_cancel* cancel,
                                  stk_bytes** out, stk_error** error) {
  return Guard(out, error, [&] {
    STK_REQUIRE(stream);
    STK_ASSIGN(const auto from, Borrow(start, start_size, "start"));
    STK_ASSIGN(const Context context, stream->client.Enter(cancel));
    STK_ASSIGN(const auto limits, StepLimits::Parse(OptionsOf(options)));
    return Publish(stream->value->NextOffset(context, from, limits), out);
  });
}

stk_status stk_stream_scan(const stk_stream* stream, const char* start, size_t start_size,
                           const char* end, size_t end_size, const stk_cancel* cancel,
                           stk_scan** out, stk_error** error) {
  return Guard(out, error, [&] {
    STK_REQUIRE(stream);
    STK_ASSIGN(const auto from, Borrow(start, start_size, "start"));
    STK_ASSIGN(const auto to, Borrow(end, end_size, "end"));
    STK_ASSIGN(const Context context, stream->client.Enter(cancel));
    return Publish(stream->value->Plan(context, from, to), out);
  });
}

stk_status stk_stream_commit(const stk_stream* stream, const char* offset, size_t offset_size,
                             const stk_cancel* cancel, stk_error** error) {
  return Guard(error, [&] {
    STK_REQUIRE(stream);
    STK_ASSIGN(const auto done, Borrow(offset, offset_size, "offset"));
    STK_ASSIGN(const Context context, stream->client.Enter(cancel));
    return stream->value->Commit(context, done);
  });
}
