#pragma once

#include <arrow/io/type_fwd.h>
#include <arrow/type_fwd.h>

#include <cstdint>
#include <memory>

#include "core/io/file_system.h"

namespace scantoken {

/// Lets Arrow's readers read `file`. Adds what they read to `*bytes_read`, unless that is null.
std::shared_ptr<arrow::io::RandomAccessFile> AsArrowFile(std::shared_ptr<InputFile> file,
                                                         arrow::MemoryPool* pool,
                                                         int64_t* bytes_read);

/// Lets Arrow's writers append to `file`, which must outlive the stream and is left open.
std::shared_ptr<arrow::io::OutputStream> AsArrowStream(OutputFile* file);

}  // namespace scantoken
