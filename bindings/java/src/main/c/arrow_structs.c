/* Arrow's C structs, one node at a time: Java walks the trees. */
#include <stdlib.h>
#include <string.h>

#include "glue.h"

typedef struct ArrowSchema Schema;
typedef struct ArrowArray Array;

/* A node that Java fills has one block: its children, then a dictionary, then pointers to the
 * children, then `extra` bytes. Returns where those begin. */
#define DEFINE_TREE(Node)                                                                          \
  static void release_##Node(Node* node) {                                                         \
    Node* below = node->private_data;                                                              \
    for (int64_t i = 0; i <= node->n_children; i++) {                                              \
      if (below[i].release != NULL) below[i].release(&below[i]);                                   \
    }                                                                                              \
    free(below);                                                                                   \
    node->release = NULL;                                                                          \
  }                                                                                                \
  static void* grow_##Node(JNIEnv* env, Node* node, size_t children, jboolean has_dictionary,      \
                           size_t extra) {                                                         \
    Node* below = allocate(env, (children + 1) * sizeof(Node) + children * sizeof(Node*) + extra); \
    if (below == NULL) return NULL;                                                                \
    node->private_data = below;                                                                    \
    node->release = release_##Node;                                                                \
    node->n_children = (int64_t)children;                                                          \
    node->children = (Node**)(below + children + 1);                                               \
    node->dictionary = has_dictionary ? below + children : NULL;                                   \
    for (size_t i = 0; i < children; i++) node->children[i] = below + i;                           \
    return node->children + children;                                                              \
  }                                                                                                \
  static void free_##Node(Node* node) {                                                            \
    if (node->release != NULL) node->release(node);                                                \
    free(node);                                                                                    \
  }

DEFINE_TREE(Schema)
DEFINE_TREE(Array)

/* `count` numbers, then two lists of pointers. */
static jlongArray numbers(JNIEnv* env, const jlong* head, jsize count, const void* first,
                          jsize first_count, const void* second, jsize second_count) {
  _Static_assert(sizeof(void*) == sizeof(jlong), "pointers are copied as longs");
  jlongArray out = (*env)->NewLongArray(env, count + first_count + second_count);
  if (out == NULL) return NULL;
  (*env)->SetLongArrayRegion(env, out, 0, count, head);
  if (first_count > 0) (*env)->SetLongArrayRegion(env, out, count, first_count, first);
  if (second_count > 0)
    (*env)->SetLongArrayRegion(env, out, count + first_count, second_count, second);
  return out;
}

NATIVE(jlong, schemaNew) { return address_of(allocate(env, sizeof(Schema))); }
NATIVE(void, schemaFree, jlong schema) { free_Schema(ptr(schema)); }

NATIVE(jlongArray, schemaNode, jlong schema) {
  const Schema* node = ptr(schema);
  const jlong head[] = {node->flags, address_of(node->dictionary)};
  return numbers(env, head, 2, node->children, (jsize)node->n_children, NULL, 0);
}

NATIVE(jbyteArray, schemaFormat, jlong schema) {
  return text_to_java(env, ((Schema*)ptr(schema))->format);
}

NATIVE(jbyteArray, schemaName, jlong schema) {
  return text_to_java(env, ((Schema*)ptr(schema))->name);
}

NATIVE(jbyteArray, schemaMetadata, jlong schema) {
  const char* metadata = ((Schema*)ptr(schema))->metadata;
  if (metadata == NULL) return NULL;
  int32_t pairs;
  memcpy(&pairs, metadata, sizeof pairs);
  size_t size = sizeof pairs;
  for (int64_t i = 0; i < 2 * (int64_t)pairs; i++) {
    int32_t length;
    memcpy(&length, metadata + size, sizeof length);
    size += sizeof length + (size_t)length;
  }
  return to_java(env, metadata, size);
}

NATIVE(void, schemaFill, jlong schema, jbyteArray texts, jint name_at, jint metadata_at,
       jlong flags, jint children, jboolean has_dictionary) {
  Schema* node = ptr(schema);
  jsize size = (*env)->GetArrayLength(env, texts);
  char* copy = grow_Schema(env, node, (size_t)children, has_dictionary, (size_t)size);
  if (copy == NULL) return;
  (*env)->GetByteArrayRegion(env, texts, 0, size, (jbyte*)copy);
  node->format = copy;
  node->name = copy + name_at;
  node->metadata = metadata_at < size ? copy + metadata_at : NULL;
  node->flags = flags;
}

NATIVE(jlong, arrayNew) { return address_of(allocate(env, sizeof(Array))); }
NATIVE(void, arrayFree, jlong array) { free_Array(ptr(array)); }

NATIVE(jlongArray, arrayNode, jlong array) {
  const Array* node = ptr(array);
  if (node->release == NULL) return NULL;
  const jlong head[] = {node->length, node->null_count, node->n_buffers,
                        address_of(node->dictionary)};
  return numbers(env, head, 4, node->buffers, (jsize)node->n_buffers, node->children,
                 (jsize)node->n_children);
}

NATIVE(void, arrayFill, jlong array, jlong length, jlong null_count, jlongArray buffers,
       jint children, jboolean has_dictionary) {
  Array* node = ptr(array);
  jsize count = (*env)->GetArrayLength(env, buffers);
  void* copy = grow_Array(env, node, (size_t)children, has_dictionary, sizeof(jlong) * count);
  if (copy == NULL) return;
  (*env)->GetLongArrayRegion(env, buffers, 0, count, copy);
  node->length = length;
  node->null_count = null_count;
  node->n_buffers = count;
  node->buffers = copy;
}
