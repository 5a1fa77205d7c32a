#include "scan.h"

#include <jni.h>
#include <scantoken/scantoken.h>
#include <string.h>

sum_function sum_first_column;

static stk_status add_batches(stk_scanner* scanner, int finish, int64_t* sum) {
  for (;;) {
    struct ArrowArray batch;
    stk_status status = stk_scanner_next(scanner, 0, &batch, NULL);
    if (status != STK_OK || batch.release == NULL) return status;
    const int64_t* values = batch.children[0]->buffers[1];
    for (int64_t row = 0; row < batch.length; row++) *sum += values[row];
    if (!finish) return STK_OK;
    batch.release(&batch);
  }
}

int64_t sum_first_column(const char* uri, int finish) {
  stk_client* client = NULL;
  stk_table* table = NULL;
  stk_scan* scan = NULL;
  int64_t sum = 0;
  stk_status status = stk_client_new(NULL, &client, NULL);
  if (!status) status = stk_table_open(client, uri, strlen(uri), NULL, NULL, NULL, &table, NULL);
  if (!status) status = stk_scan_new(table, NULL, NULL, NULL, &scan, NULL);
  for (size_t i = 0; !status && i < stk_scan_token_count(scan); i++) {
    stk_token* token = NULL;
    stk_scanner* scanner = NULL;
    status = stk_scan_token(scan, i, &token, NULL);
    if (!status) status = stk_scanner_open(client, token, NULL, &scanner, NULL);
    if (!status) status = add_batches(scanner, finish, &sum);
    if (!status && !finish) return sum;
    stk_scanner_free(scanner);
    stk_token_free(token);
  }
  stk_scan_free(scan);
  stk_table_free(table);
  stk_client_free(client);
  return status ? -status : sum;
}

JNIEXPORT jlong JNICALL Java_Host_sum(JNIEnv* env, jclass host, jstring path) {
  (void)host;
  const char* uri = (*env)->GetStringUTFChars(env, path, NULL);
  const int64_t sum = sum_first_column(uri, 1);
  (*env)->ReleaseStringUTFChars(env, path, uri);
  return sum;
}
