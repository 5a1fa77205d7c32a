#include "capi/arrow_bridge.h"
#include "capi/handles.h"

using namespace scantoken;
using namespace scantoken::capi;

struct stk_writer {
  stk_client client;
  std::unique_ptr<Writer> value;
  /// Also of a batch that never reached the writer, so that no stage lacks rows.
  Status failure;
};

namespace {

template <typename Body>
Status Use(stk_writer* writer, const Body& body) {
  STK_REQUIRE(writer);
  STK_TRY(writer->client.CheckProcess());
  if (writer->failure.ok()) writer->failure = Catch(body);
  return writer->failure;
}

}  // namespace

stk_status stk_writer_new(const stk_table* table, const stk_options* options,
                          const stk_cancel* cancel, stk_writer** out, stk_error** error) {
  return Guard(out, error, [&] {
    STK_ASSIGN(const Editing editing, Edit(table, cancel));
    STK_ASSIGN(const auto config, WriteConfig::Parse(OptionsOf(options)));
    STK_ASSIGN(auto writer, editing.editor->NewWriter(editing.context, config));
    *out = new stk_writer{table->client, std::move(writer), Status::OK()};
    return Status::OK();
  });
}

stk_status stk_writer_write(stk_writer* writer, ArrowSchema* schema, ArrowArray* batch,
                            stk_error** error) {
  const Releaser release_schema(schema);
  const Releaser release_batch(batch);
  return Guard(error, [&] {
    return Use(writer, [&] {
      STK_ASSIGN(const BatchPtr rows,
                 ImportBatch(schema, batch, writer->client.environment->pool.get()));
      return writer->value->Write(rows);
    });
  });
}

stk_status stk_writer_stage(stk_writer* writer, stk_bytes** out, stk_error** error) {
  return Guard(out, error,
               [&] { return Use(writer, [&] { return Publish(writer->value->Stage(), out); }); });
}

void stk_writer_free(stk_writer* writer) {
  // In a forked child the files that the writer would remove are still its parent's.
  if (writer != nullptr && !writer->client.is_own_process()) return;
  delete writer;
}
