#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/columnar/columnar_file.h"
#include "core/tablets/keys/key_codec.h"

namespace scantoken::tablets {

/// Rows and their encoded keys, which never descend. RowNumber has a meaning only if the batch
/// comes straight from one file.
struct KeyedBatch : FileBatch {
  KeyList keys;
};

/// Gives rows in key order.
class KeyedSource {
 public:
  virtual ~KeyedSource() = default;
  /// At least one row, or null `rows` at the end. `wanted` is as for Source::Next.
  virtual Result<KeyedBatch> Next(int64_t wanted) = 0;
};

struct MergeInput {
  /// No key of the input is lower. It is not opened until the merge gets here.
  std::string least_key;
  std::function<Result<std::unique_ptr<KeyedSource>>()> open;
};

/// All rows of `inputs`, which have one schema, in key order; of equal keys, the earlier input's
/// come first. An input is closed as soon as it ends. Long stretches of one input are not copied,
/// and other batches have at most `batch_rows` rows.
std::unique_ptr<KeyedSource> Merge(Context context, std::vector<MergeInput> inputs,
                                   int64_t batch_rows);

}  // namespace scantoken::tablets
