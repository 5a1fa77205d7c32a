#pragma once

#include <stdint.h>  // NOLINT(modernize-deprecated-headers): C includes this too.

#ifdef __cplusplus
extern "C" {
#endif

/// Writes `rows` rows in row groups of 1000: `id` (int64) counts up from `first_id`, and `name`
/// (string) is "n" and the id's last two digits, or null where the id ends in 9. Gives 0 on
/// success.
int write_sample_parquet(const char* path, int64_t first_id, int64_t rows);

#ifdef __cplusplus
}
#endif
