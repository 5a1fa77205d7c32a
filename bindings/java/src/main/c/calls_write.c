/* Writing and upkeep. */
#include "glue.h"

NATIVE(jlong, tableCreate, jlong client, jlong uri, jlong spec, jlong options, jlong cancel) {
  RETURN_HANDLE(stk_table, stk_table_create, ptr(client), SPAN(uri), SPAN(spec), ptr(options),
                ptr(cancel));
}

NATIVE(jlong, writerNew, jlong table, jlong options, jlong cancel) {
  RETURN_HANDLE(stk_writer, stk_writer_new, ptr(table), ptr(options), ptr(cancel));
}

NATIVE(void, writerWrite, jlong writer, jlong schema, jlong array) {
  CHECK(stk_writer_write, ptr(writer), ptr(schema), ptr(array));
}

NATIVE(jbyteArray, writerStage, jlong writer) { RETURN_BYTES(stk_writer_stage, ptr(writer)); }

NATIVE(void, writerFree, jlong writer) { stk_writer_free(ptr(writer)); }

NATIVE(jlong, stagesNew) { RETURN_HANDLE(stk_stages, stk_stages_new); }

NATIVE(void, stagesAdd, jlong stages, jlong bytes) {
  CHECK(stk_stages_add, ptr(stages), SPAN(bytes));
}

NATIVE(void, stagesFree, jlong stages) { stk_stages_free(ptr(stages)); }

NATIVE(jlong, commitVersion, jlong commit) { return stk_commit_version(ptr(commit)); }

NATIVE(jboolean, commitWasRepeated, jlong commit) {
  return stk_commit_was_repeated(ptr(commit)) != 0;
}

NATIVE(jlong, commitRowsInserted, jlong commit) { return stk_commit_rows_inserted(ptr(commit)); }

NATIVE(jlong, commitRowsUpdated, jlong commit) { return stk_commit_rows_updated(ptr(commit)); }

NATIVE(jlong, commitRowsDeleted, jlong commit) { return stk_commit_rows_deleted(ptr(commit)); }

NATIVE(void, commitFree, jlong commit) { stk_commit_free(ptr(commit)); }

NATIVE(jlong, tableCommit, jlong table, jlong stages, jlong options, jlong cancel) {
  RETURN_HANDLE(stk_commit, stk_table_commit, ptr(table), ptr(stages), ptr(options), ptr(cancel));
}

NATIVE(void, tableAbort, jlong table, jlong stages, jlong cancel) {
  CHECK(stk_table_abort, ptr(table), ptr(stages), ptr(cancel));
}

NATIVE(jlong, tableDelete, jlong table, jlong filter, jlong options, jlong cancel) {
  RETURN_HANDLE(stk_commit, stk_table_delete, ptr(table), ptr(filter), ptr(options), ptr(cancel));
}

NATIVE(jlong, tableAlter, jlong table, jlong changes, jlong cancel) {
  RETURN_HANDLE(stk_commit, stk_table_alter, ptr(table), SPAN(changes), ptr(cancel));
}

NATIVE(jbyteArray, tableHistory, jlong table, jlong cancel) {
  RETURN_BYTES(stk_table_history, ptr(table), ptr(cancel));
}

NATIVE(jbyteArray, tableHold, jlong table, jlong name, jlong options, jlong cancel) {
  RETURN_BYTES(stk_table_hold, ptr(table), SPAN(name), ptr(options), ptr(cancel));
}

NATIVE(void, tableReleaseHold, jlong table, jlong name, jlong cancel) {
  CHECK(stk_table_release_hold, ptr(table), SPAN(name), ptr(cancel));
}

NATIVE(jbyteArray, tableCompact, jlong table, jlong options, jlong cancel) {
  RETURN_BYTES(stk_table_compact, ptr(table), ptr(options), ptr(cancel));
}

NATIVE(jbyteArray, tableRepair, jlong table, jlong options, jlong cancel) {
  RETURN_BYTES(stk_table_repair, ptr(table), ptr(options), ptr(cancel));
}

NATIVE(jbyteArray, tableExpire, jlong table, jlong options, jlong cancel) {
  RETURN_BYTES(stk_table_expire, ptr(table), ptr(options), ptr(cancel));
}

NATIVE(void, tableDrop, jlong table, jlong cancel) {
  CHECK(stk_table_drop, ptr(table), ptr(cancel));
}
