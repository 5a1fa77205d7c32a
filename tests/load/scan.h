/* A scan that the hosts run, from a library that is linked to libscantoken. */
#ifndef SCANTOKEN_TESTS_LOAD_SCAN_H
#define SCANTOKEN_TESTS_LOAD_SCAN_H

#include <stdint.h>

/* The sum of a table's first column, an int64 without nulls, or minus the status of a failure.
 * Unless `finish` is set it stops after one batch, and frees neither that nor any handle. */
typedef int64_t sum_function(const char* uri, int finish);

#endif
