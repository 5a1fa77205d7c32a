/* Arrow's C structs, as Java reads and fills them. */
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

NATIVE(jlong, schemaNew) { return address_of(allocate(env, sizeof(Schema))); }
NATIVE(void, schemaFree, jlong schema) { free_Schema(ptr(schema)); }

NATIVE(jlongArray, schemaNode, jlong schema) {
  const Schema* node = ptr(schema);
  _Static_assert(sizeof(void*) == sizeof(jlong), "pointers are copied as longs");
  const jlong head[] = {node->flags, address_of(node->dictionary)};
  const jsize children = (jsize)node->n_children;
  jlongArray out = (*env)->NewLongArray(env, 2 + children);
  if (out == NULL) return NULL;
  (*env)->SetLongArrayRegion(env, out, 0, 2, head);
  if (children > 0) (*env)->SetLongArrayRegion(env, out, 2, children, (jlong*)node->children);
  return out;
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

enum { kNodeHead = 5 };

static jsize tree_size(const Array* node) {
  jsize size = kNodeHead + (jsize)node->n_buffers;
  for (int64_t i = 0; i < node->n_children; i++) size += tree_size(node->children[i]);
  return node->dictionary == NULL ? size : size + tree_size(node->dictionary);
}

static jlong* write_tree(const Array* node, jlong* out) {
  const jlong head[kNodeHead] = {node->length, node->null_count, node->n_buffers, node->n_children,
                                 node->dictionary != NULL};
  memcpy(out, head, sizeof head);
  out += kNodeHead;
  for (int64_t i = 0; i < node->n_buffers; i++) *out++ = address_of(node->buffers[i]);
  for (int64_t i = 0; i < node->n_children; i++) out = write_tree(node->children[i], out);
  return node->dictionary == NULL ? out : write_tree(node->dictionary, out);
}

/* A whole batch in one call, since a call for each node shows in the time of a scan. */
NATIVE(jlongArray, arrayTree, jlong array) {
  const Array* root = ptr(array);
  if (root->release == NULL) return NULL;
  jlongArray tree = (*env)->NewLongArray(env, tree_size(root));
  jlong* numbers = tree == NULL ? NULL : (*env)->GetPrimitiveArrayCritical(env, tree, NULL);
  if (numbers == NULL) return tree;
  write_tree(root, numbers);
  (*env)->ReleasePrimitiveArrayCritical(env, tree, numbers, 0);
  return tree;
}

NATIVE(jlong, arrayChild, jlong array, jint index) {
  const Array* node = ptr(array);
  return address_of(index < node->n_children ? node->children[index] : node->dictionary);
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
