/* Writes Arrow C structs to a file as an IPC stream. Each call releases the struct that it is
 * given, and ends the process if it fails. */
#pragma once

#include "scantoken/arrow_abi.h"

#ifdef __cplusplus
extern "C" {
#endif

struct ipc_file;

struct ipc_file* ipc_file_open(const char* path, struct ArrowSchema* schema);
void ipc_file_write(struct ipc_file* file, struct ArrowArray* batch);
void ipc_file_close(struct ipc_file* file);

#ifdef __cplusplus
}
#endif
