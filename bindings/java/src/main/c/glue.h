/* What the native methods of org.scantoken.Native share. Every pointer crosses as a jlong. */
#pragma once

#include <jni.h>
#include <scantoken/scantoken.h>
#include <stdint.h>

#define NATIVE(type, name, ...)                            \
  JNIEXPORT type JNICALL Java_org_scantoken_Native_##name( \
      JNIEnv* env __attribute__((unused)), jclass native __attribute__((unused)), ##__VA_ARGS__)

static inline void* ptr(jlong address) { return (void*)(intptr_t)address; }
static inline jlong address_of(const void* pointer) { return (jlong)(intptr_t)pointer; }

/* A copy of a byte[], with a NUL after it. Java makes and frees it around the call. */
typedef struct {
  size_t size;
  char data[];
} Buffer;

/* A Buffer as the two arguments that the library takes. */
#define SPAN(buffer) (const void*)((Buffer*)ptr(buffer))->data, ((Buffer*)ptr(buffer))->size

/* Each of these leaves an exception pending when it fails. */
void* allocate(JNIEnv* env, size_t size);
jbyteArray to_java(JNIEnv* env, const void* data, size_t size);
jbyteArray text_to_java(JNIEnv* env, const char* text);
/* Throws the exception of `status`, and frees `error`. */
void throw_error(JNIEnv* env, jclass native, stk_status status, stk_error* error);
/* Copies and frees `bytes`, which is NULL after a failure. */
jbyteArray take_bytes(JNIEnv* env, stk_bytes* bytes);

#define CHECK(function, ...)                                       \
  do {                                                             \
    stk_error* error;                                              \
    stk_status status = function(__VA_ARGS__, &error);             \
    if (status != STK_OK) throw_error(env, native, status, error); \
  } while (0)

#define RETURN_HANDLE(type, function, ...) \
  type* out;                               \
  CHECK(function, ##__VA_ARGS__, &out);    \
  return address_of(out)

#define RETURN_BYTES(function, ...)   \
  stk_bytes* out;                     \
  CHECK(function, __VA_ARGS__, &out); \
  return take_bytes(env, out)
