#include <nlohmann/json.hpp>

#include "capi/handles.h"

using namespace scantoken;
using namespace scantoken::capi;

namespace {

using Chore = Result<Json> (TableEditor::*)(const Context&, const Options&);

stk_status Run(Chore chore, const stk_table* table, const stk_options* options,
               const stk_cancel* cancel, stk_bytes** out, stk_error** error) {
  return Guard(out, error, [&] {
    STK_ASSIGN(const Editing editing, Edit(table, cancel));
    return PublishJson((*editing.editor.*chore)(editing.context, OptionsOf(options)), out);
  });
}

}  // namespace

stk_status stk_table_history(const stk_table* table, const stk_cancel* cancel, stk_bytes** out,
                             stk_error** error) {
  return Guard(out, error, [&] {
    STK_ASSIGN(const Editing editing, Edit(table, cancel));
    return PublishJson(editing.editor->History(editing.context), out);
  });
}

stk_status stk_table_hold(const stk_table* table, const char* name, size_t name_size,
                          const stk_options* options, const stk_cancel* cancel, stk_bytes** out,
                          stk_error** error) {
  return Guard(out, error, [&] {
    STK_ASSIGN(const auto hold, Borrow(name, name_size, "name"));
    STK_ASSIGN(const Editing editing, Edit(table, cancel));
    return PublishJson(editing.editor->Hold(editing.context, hold, OptionsOf(options)), out);
  });
}

stk_status stk_table_release_hold(const stk_table* table, const char* name, size_t name_size,
                                  const stk_cancel* cancel, stk_error** error) {
  return Guard(error, [&] {
    STK_ASSIGN(const auto hold, Borrow(name, name_size, "name"));
    STK_ASSIGN(const Editing editing, Edit(table, cancel));
    return editing.editor->ReleaseHold(editing.context, hold);
  });
}

stk_status stk_table_compact(const stk_table* table, const stk_options* options,
                             const stk_cancel* cancel, stk_bytes** out, stk_error** error) {
  return Run(&TableEditor::Compact, table, options, cancel, out, error);
}

stk_status stk_table_repair(const stk_table* table, const stk_options* options,
                            const stk_cancel* cancel, stk_bytes** out, stk_error** error) {
  return Run(&TableEditor::Repair, table, options, cancel, out, error);
}

stk_status stk_table_expire(const stk_table* table, const stk_options* options,
                            const stk_cancel* cancel, stk_bytes** out, stk_error** error) {
  return Run(&TableEditor::Expire, table, options, cancel, out, error);
}

stk_status stk_table_drop(const stk_table* table, const stk_cancel* cancel, stk_error** error) {
  return Guard(error, [&] {
    STK_ASSIGN(const Editing editing, Edit(table, cancel));
    return editing.editor->Drop(editing.context);
  });
}
