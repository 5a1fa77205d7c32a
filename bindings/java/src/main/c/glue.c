/* Memory, text and errors between Java and C. */
#include "glue.h"

#include <stdlib.h>
#include <string.h>

static void throw_out_of_memory(JNIEnv* env, const char* message) {
  jclass type = (*env)->FindClass(env, "java/lang/OutOfMemoryError");
  if (type != NULL) (*env)->ThrowNew(env, type, message);
}

void* allocate(JNIEnv* env, size_t size) {
  void* memory = calloc(1, size > 0 ? size : 1);
  if (memory == NULL) throw_out_of_memory(env, "scantoken is out of native memory");
  return memory;
}

jbyteArray to_java(JNIEnv* env, const void* data, size_t size) {
  if (size > INT32_MAX) {
    throw_out_of_memory(env, "scantoken's answer is too large for a byte[]");
    return NULL;
  }
  jbyteArray array = (*env)->NewByteArray(env, (jsize)size);
  if (array != NULL && size > 0) (*env)->SetByteArrayRegion(env, array, 0, (jsize)size, data);
  return array;
}

jbyteArray text_to_java(JNIEnv* env, const char* text) {
  return to_java(env, text, text == NULL ? 0 : strlen(text));
}

jbyteArray take_bytes(JNIEnv* env, stk_bytes* bytes) {
  if (bytes == NULL) return NULL;
  jbyteArray array = to_java(env, stk_bytes_data(bytes), stk_bytes_size(bytes));
  stk_bytes_free(bytes);
  return array;
}

void throw_error(JNIEnv* env, jclass native, stk_status status, stk_error* error) {
  jbyteArray message = text_to_java(env, stk_error_message(error));
  stk_error_free(error);
  if (message == NULL) return;
  jmethodID fail = (*env)->GetStaticMethodID(env, native, "fail", "(I[B)V");
  if (fail != NULL) (*env)->CallStaticVoidMethod(env, native, fail, status, message);
}

NATIVE(jlong, bufferNew, jbyteArray bytes) {
  jsize size = (*env)->GetArrayLength(env, bytes);
  Buffer* buffer = allocate(env, sizeof(Buffer) + (size_t)size + 1);
  if (buffer == NULL) return 0;
  buffer->size = (size_t)size;
  (*env)->GetByteArrayRegion(env, bytes, 0, size, (jbyte*)buffer->data);
  return address_of(buffer);
}

NATIVE(void, bufferFree, jlong buffer) { free(ptr(buffer)); }

NATIVE(jlong, directAddress, jobject buffer) {
  return address_of((*env)->GetDirectBufferAddress(env, buffer));
}

NATIVE(jint, headerVersionNumber) { return STK_VERSION_NUMBER; }
NATIVE(jint, versionNumber) { return (jint)stk_version_number(); }
NATIVE(jbyteArray, version) { return text_to_java(env, stk_version()); }
NATIVE(jbyteArray, statusName, jint status) { return text_to_java(env, stk_status_name(status)); }
