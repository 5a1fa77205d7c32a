/* Cancellation, options, filters and the client. */
#include "glue.h"

NATIVE(jlong, cancelNew) { RETURN_HANDLE(stk_cancel, stk_cancel_new); }

NATIVE(void, cancelRequest, jlong cancel) { stk_cancel_request(ptr(cancel)); }

NATIVE(void, cancelFree, jlong cancel) { stk_cancel_free(ptr(cancel)); }

NATIVE(jlong, optionsNew) { RETURN_HANDLE(stk_options, stk_options_new); }

NATIVE(void, optionsAdd, jlong options, jlong key, jlong value) {
  CHECK(stk_options_add, ptr(options), SPAN(key), SPAN(value));
}

NATIVE(void, optionsFree, jlong options) { stk_options_free(ptr(options)); }

NATIVE(jlong, valuesNew) { RETURN_HANDLE(stk_values, stk_values_new); }

NATIVE(void, valuesAddNull, jlong values) { CHECK(stk_values_add_null, ptr(values)); }

NATIVE(void, valuesAddBool, jlong values, jboolean value) {
  CHECK(stk_values_add_bool, ptr(values), value);
}

NATIVE(void, valuesAddInt64, jlong values, jlong value) {
  CHECK(stk_values_add_int64, ptr(values), value);
}

NATIVE(void, valuesAddDouble, jlong values, jdouble value) {
  CHECK(stk_values_add_double, ptr(values), value);
}

NATIVE(void, valuesAddDecimal, jlong values, jlong text) {
  CHECK(stk_values_add_decimal, ptr(values), SPAN(text));
}

NATIVE(void, valuesAddText, jlong values, jlong text) {
  CHECK(stk_values_add_text, ptr(values), SPAN(text));
}

NATIVE(void, valuesAddBinary, jlong values, jlong bytes) {
  CHECK(stk_values_add_binary, ptr(values), SPAN(bytes));
}

NATIVE(void, valuesAddDate, jlong values, jint days) {
  CHECK(stk_values_add_date, ptr(values), days);
}

NATIVE(void, valuesAddTimestamp, jlong values, jlong seconds, jint nanoseconds) {
  CHECK(stk_values_add_timestamp, ptr(values), seconds, nanoseconds);
}

NATIVE(void, valuesAddArray, jlong values, jlong schema, jlong array) {
  CHECK(stk_values_add_array, ptr(values), ptr(schema), ptr(array));
}

NATIVE(void, valuesFree, jlong values) { stk_values_free(ptr(values)); }

NATIVE(jlong, filterParse, jlong text) { RETURN_HANDLE(stk_filter, stk_filter_parse, SPAN(text)); }

NATIVE(jlong, filterPredicate, jlong column, jint op, jlong operands) {
  RETURN_HANDLE(stk_filter, stk_filter_predicate, SPAN(column), op, ptr(operands));
}

NATIVE(jlong, filterNot, jlong operand) { RETURN_HANDLE(stk_filter, stk_filter_not, ptr(operand)); }

NATIVE(void, filterFree, jlong filter) { stk_filter_free(ptr(filter)); }

NATIVE(jlong, clientNew, jlong options) { RETURN_HANDLE(stk_client, stk_client_new, ptr(options)); }

NATIVE(void, clientFree, jlong client) { stk_client_free(ptr(client)); }

/* `filters` is a Buffer of pointers. */
NATIVE(jlong, filterAnd, jlong filters) {
  const Buffer* list = ptr(filters);
  RETURN_HANDLE(stk_filter, stk_filter_and, (const void*)list->data, list->size / sizeof(void*));
}

/* `filters` is a Buffer of pointers. */
NATIVE(jlong, filterOr, jlong filters) {
  const Buffer* list = ptr(filters);
  RETURN_HANDLE(stk_filter, stk_filter_or, (const void*)list->data, list->size / sizeof(void*));
}
