#include "capi/handles.h"

using namespace scantoken;
using namespace scantoken::capi;

struct stk_stages {
  std::vector<std::string> value;
};

namespace {

/// The handle is made first, so that nothing can fail once the table has changed.
template <typename Change>
stk_status Apply(const stk_table* table, const stk_cancel* cancel, stk_commit** out,
                 stk_error** error, const Change& change) {
  return Guard(out, error, [&] {
    STK_ASSIGN(const Editing editing, Edit(table, cancel));
    auto commit = std::make_unique<stk_commit>();
    STK_ASSIGN(commit->value, change(*editing.editor, editing.context));
    *out = commit.release();
    return Status::OK();
  });
}

const CommitResult& ResultOf(const stk_commit* commit) {
  static constexpr CommitResult kNothing;
  return commit == nullptr ? kNothing : commit->value;
}

}  // namespace

Result<Editing> capi::Edit(const stk_table* table, const stk_cancel* cancel) {
  STK_REQUIRE(table);
  STK_ASSIGN(Context context, table->client.Enter(cancel));
  STK_ASSIGN(auto editor, table->value->Editor());
  return Editing{std::move(context), std::move(editor)};
}

stk_status stk_stages_new(stk_stages** out, stk_error** error) {
  return Guard(out, error, [&] { return Publish(Result(std::vector<std::string>()), out); });
}

stk_status stk_stages_add(stk_stages* stages, const uint8_t* bytes, size_t size,
                          stk_error** error) {
  return Guard(error, [&] {
    STK_REQUIRE(stages);
    STK_ASSIGN(const auto stage, Borrow(bytes, size, "bytes"));
    stages->value.emplace_back(stage);
    return Status::OK();
  });
}

void stk_stages_free(stk_stages* stages) { delete stages; }

int64_t stk_commit_version(const stk_commit* commit) { return ResultOf(commit).version; }

int32_t stk_commit_was_repeated(const stk_commit* commit) {
  return ResultOf(commit).repeated ? 1 : 0;
}

int64_t stk_commit_rows_inserted(const stk_commit* commit) {
  return ResultOf(commit).rows_inserted;
}

int64_t stk_commit_rows_updated(const stk_commit* commit) { return ResultOf(commit).rows_updated; }

int64_t stk_commit_rows_deleted(const stk_commit* commit) { return ResultOf(commit).rows_deleted; }

void stk_commit_free(stk_commit* commit) { delete commit; }

stk_status stk_table_commit(const stk_table* table, const stk_stages* stages,
                            const stk_options* options, const stk_cancel* cancel, stk_commit** out,
                            stk_error** error) {
  return Apply(table, cancel, out, error,
               [&](TableEditor& editor, const Context& context) -> Result<CommitResult> {
                 STK_REQUIRE(stages);
                 STK_ASSIGN(const auto config, CommitConfig::Parse(OptionsOf(options)));
                 return editor.Commit(context, stages->value, config);
               });
}

stk_status stk_table_abort(const stk_table* table, const stk_stages* stages,
                           const stk_cancel* cancel, stk_error** error) {
  return Guard(error, [&] {
    STK_REQUIRE(stages);
    STK_ASSIGN(const Editing editing, Edit(table, cancel));
    return editing.editor->Abort(editing.context, stages->value);
  });
}

stk_status stk_table_delete(const stk_table* table, const stk_filter* filter,
                            const stk_options* options, const stk_cancel* cancel, stk_commit** out,
                            stk_error** error) {
  return Apply(table, cancel, out, error,
               [&](TableEditor& editor, const Context& context) -> Result<CommitResult> {
                 STK_REQUIRE(filter);
                 STK_ASSIGN(const auto config, CommitConfig::Parse(OptionsOf(options)));
                 return editor.Delete(context, filter->value, config);
               });
}

stk_status stk_table_alter(const stk_table* table, const char* changes, size_t changes_size,
                           const stk_cancel* cancel, stk_commit** out, stk_error** error) {
  return Apply(table, cancel, out, error,
               [&](TableEditor& editor, const Context& context) -> Result<CommitResult> {
                 STK_ASSIGN(const auto json, Borrow(changes, changes_size, "changes"));
                 return editor.Alter(context, json);
               });
}
