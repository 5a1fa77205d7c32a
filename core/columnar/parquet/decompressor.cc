#include "core/columnar/parquet/decompressor.h"

#include <arrow/util/compression.h>

#include "core/columnar/parquet/damage.h"
#include "core/columnar/parquet/snappy.h"

namespace scantoken::pq {

Decompressor::Decompressor() = default;
Decompressor::~Decompressor() = default;

Status Decompressor::Use(arrow::Compression::type codec) {
  if (codec_ && codec_->compression_type() == codec) return Status::OK();
  if (!arrow::util::Codec::IsAvailable(codec)) {
    return Error(Code::kUnsupported, "the codec ", arrow::util::Codec::GetCodecAsString(codec),
                 " is not supported");
  }
  STK_ASSIGN(codec_, arrow::util::Codec::Create(codec));
  return Status::OK();
}

Result<Bytes> Decompressor::Expand(Bytes stored, int64_t size, ByteBuffer* out) {
  STK_TRY(out->Renew(size));
  // Writers differ on whether nothing compresses to nothing.
  if (size > 0 && codec_->compression_type() == arrow::Compression::SNAPPY) {
    if (!ExpandSnappy(stored.data, stored.size, out->data(), size)) {
      return Damaged("a page is not valid Snappy data");
    }
  } else if (size > 0) {
    STK_ASSIGN(const int64_t actual,
               codec_->Decompress(stored.size, stored.data, size, out->data()));
    if (actual != size) return Damaged("a page expands to ", actual, " bytes, not ", size);
  }
  return Bytes{out->data(), size, out};
}

}  // namespace scantoken::pq
