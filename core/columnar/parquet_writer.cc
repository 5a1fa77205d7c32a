#include "core/columnar/parquet_writer.h"

#include <arrow/array/data.h>
#include <arrow/record_batch.h>
#include <arrow/util/byte_size.h>
#include <parquet/arrow/writer.h>
#include <parquet/exception.h>
#include <parquet/metadata.h>

#include <algorithm>
#include <string>

#include "core/base/checksum.h"
#include "core/base/text.h"
#include "core/columnar/parquet_tuning.h"
#include "core/io/arrow_io.h"
#include "core/source/conform.h"

namespace scantoken {
namespace {

using arrow::Type;

/// An amount of input, whose bytes are those of its Arrow arrays.
struct Amount {
  int64_t rows = 0;
  int64_t bytes = 0;

  void Add(Amount more) { *this = {rows + more.rows, bytes + more.bytes}; }
  [[nodiscard]] bool Reaches(Amount most) const { return rows >= most.rows || bytes >= most.bytes; }
};

constexpr Amount kSample{16 << 10, 4 << 20};
constexpr Amount kSlice{16 << 10, 4 << 20};
constexpr Amount kRowGroup{kParquetRowGroupRows, 64 << 20};
constexpr Amount kTemporaryRowGroup{64 << 10, 4 << 20};

/// Gathers small writes, and sums all that passes.
class Sink final : public OutputFile {
 public:
  explicit Sink(OutputFile* file) : file_(file) {}

  Status Append(std::string_view bytes) override {
    if (file_ == nullptr) return Status::OK();
    checksum_.Add(bytes);
    size_ += std::ssize(bytes);
    if (waiting_.size() + bytes.size() > kGatheredBytes) STK_TRY(Sync());
    if (bytes.size() > kGatheredBytes) return file_->Append(bytes);
    waiting_ += bytes;
    return Status::OK();
  }
  Status Sync() override {
    if (!waiting_.empty()) STK_TRY(file_->Append(waiting_));
    waiting_.clear();
    return Status::OK();
  }
  /// Later writes are dropped.
  Status Close() override {
    file_ = nullptr;
    return Status::OK();
  }

  [[nodiscard]] int64_t size() const { return size_; }
  [[nodiscard]] uint64_t checksum() const { return checksum_.value(); }

 private:
  static constexpr size_t kGatheredBytes = 256 << 10;

  OutputFile* file_;
  std::string waiting_;
  RunningChecksum checksum_;
  int64_t size_ = 0;
};

// The Arrow schema enlarges the footer, so it is stored only for types that Parquet cannot name.
bool NeedsArrowSchema(const arrow::DataType& type) {
  if (type.id() == Type::TIMESTAMP) {
    const auto& time = static_cast<const arrow::TimestampType&>(type);
    return time.unit() == arrow::TimeUnit::SECOND ||
           (!time.timezone().empty() && time.timezone() != "UTC");
  }
  return type.id() == Type::DURATION || type.id() == Type::DECIMAL256 ||
         type.id() == Type::TIME32 ||
         std::any_of(type.fields().begin(), type.fields().end(),
                     [](const auto& field) { return NeedsArrowSchema(*field->type()); });
}

// Parquet has no seconds, and Arrow's writer turns them into milliseconds without a check.
bool FitsMilliseconds(const arrow::ArrayData& data) {
  if (data.type->id() == Type::TIMESTAMP &&
      static_cast<const arrow::TimestampType&>(*data.type).unit() == arrow::TimeUnit::SECOND) {
    const int64_t* seconds = data.GetValues<int64_t>(1);
    for (int64_t row = 0; row < data.length; ++row) {
      const bool fits = seconds[row] >= INT64_MIN / 1000 && seconds[row] <= INT64_MAX / 1000;
      if (!fits && data.IsValid(row)) return false;
    }
  }
  return std::all_of(data.child_data.begin(), data.child_data.end(),
                     [](const auto& child) { return FitsMilliseconds(*child); });
}

Status CheckBatch(const arrow::RecordBatch& batch, const arrow::Schema& schema) {
  if (batch.num_columns() != schema.num_fields()) {
    return Error(Code::kInvalidArgument, "a batch has ", batch.num_columns(), " columns, not ",
                 schema.num_fields());
  }
  for (int index = 0; index < schema.num_fields(); ++index) {
    const arrow::Field& field = *schema.field(index);
    const arrow::ArrayData& data = *batch.column_data()[index];
    if (!data.type->Equals(*field.type())) {
      return Error(Code::kInvalidArgument, "column ", Quote(field.name()), " is ",
                   TypeName(*data.type), ", not ", TypeName(*field.type()));
    }
    if (!FitsMilliseconds(data)) {
      return Error(Code::kInvalidArgument, "column ", Quote(field.name()),
                   " has a time too far from 1970 to be stored in milliseconds");
    }
  }
  return Status::OK();
}

class Writer final : public ParquetWriter {
 public:
  Writer(OutputFile* file, SchemaPtr schema, ParquetWriteOptions options, arrow::MemoryPool* pool)
      : sink_(file), schema_(std::move(schema)), options_(std::move(options)), pool_(pool) {}
  // Arrow's writer adds a footer when it is destroyed, which would make a partial file look whole.
  ~Writer() override { static_cast<void>(sink_.Close()); }

  Status Append(const arrow::RecordBatch& batch) override {
    return Attempt([&] {
      STK_TRY(CheckBatch(batch, *schema_));
      return Take(batch.Slice(0));
    });
  }

  int64_t estimated_size() const override {
    const int64_t flushed = total_.bytes - group_.bytes;
    const double share =
        flushed > 0 ? static_cast<double>(sink_.size()) / static_cast<double>(flushed) : 0.3;
    return static_cast<int64_t>(share * static_cast<double>(total_.bytes));
  }

  Result<WrittenParquet> Finish() override {
    WrittenParquet written;
    STK_TRY(Attempt([&] {
      if (!writer_) STK_TRY(Start());
      STK_TRY(writer_->Close());
      written = {sink_.size(), sink_.checksum(), Checksum(writer_->metadata()->SerializeToString()),
                 total_.rows};
      return sink_.Sync();
    }));
    failure_ = Error(Code::kInternal, "the Parquet file is already finished");
    return written;
  }

 private:
  template <typename Step>
  Status Attempt(const Step& step) {
    STK_TRY(failure_);
    try {
      failure_ = step();
    } catch (const parquet::ParquetStatusException& exception) {
      failure_ = exception.status();
    } catch (const parquet::ParquetException& exception) {
      failure_ = Error(Code::kInvalidArgument, "cannot write Parquet: ", exception.what());
    }
    return failure_;
  }

  // Cuts `batch` into slices that are small and end where a row group does.
  Status Take(const BatchPtr& batch) {
    const Amount most = options_.temporary ? kTemporaryRowGroup : kRowGroup;
    int64_t step = kSlice.rows;
    for (int64_t offset = 0; offset < batch->num_rows();) {
      if (writer_ && group_.Reaches(most)) {
        STK_TRY(writer_->NewBufferedRowGroup());
        group_ = {};
      }
      const BatchPtr slice = batch->Slice(offset, std::min(step, most.rows - group_.rows));
      Amount amount{.rows = slice->num_rows()};
      STK_ASSIGN(amount.bytes, arrow::util::ReferencedBufferSize(*slice));
      if (amount.bytes > kSlice.bytes && amount.rows > 1) {
        step = amount.rows / 2;
        continue;
      }
      if (amount.bytes < kSlice.bytes / 4) step = std::min(2 * step, kSlice.rows);
      offset += amount.rows;
      group_.Add(amount);
      total_.Add(amount);
      STK_TRY(Write(slice));
    }
    return Status::OK();
  }

  Status Write(const BatchPtr& slice) {
    if (writer_) return writer_->WriteRecordBatch(*slice);
    sample_.push_back(slice);
    return options_.temporary || total_.Reaches(kSample) ? Start() : Status::OK();
  }

  Status Start() {
    STK_ASSIGN(const auto properties, TuneParquet(*schema_, sample_, options_, pool_));
    parquet::ArrowWriterProperties::Builder arrow_properties;
    if (NeedsArrowSchema(arrow::StructType(schema_->fields()))) arrow_properties.store_schema();
    STK_ASSIGN(writer_, parquet::arrow::FileWriter::Open(*schema_, pool_, AsArrowStream(&sink_),
                                                         properties, arrow_properties.build()));
    for (const BatchPtr& slice : std::exchange(sample_, {})) STK_TRY(Write(slice));
    return Status::OK();
  }

  Sink sink_;
  SchemaPtr schema_;
  ParquetWriteOptions options_;
  arrow::MemoryPool* pool_;
  /// The first rows wait here until there are enough to choose encodings by.
  std::vector<BatchPtr> sample_;
  std::unique_ptr<parquet::arrow::FileWriter> writer_;
  Amount group_;
  Amount total_;
  Status failure_;
};

}  // namespace

Result<std::unique_ptr<ParquetWriter>> ParquetWriter::Open(OutputFile* file, SchemaPtr schema,
                                                           ParquetWriteOptions options,
                                                           arrow::MemoryPool* pool) {
  if (schema->num_fields() == 0)
    return Error(Code::kInvalidArgument, "a Parquet file needs a column");
  // The sizes of slices, which set those of row groups, cannot be told for views and the like.
  for (const auto& field : schema->fields()) {
    STK_ASSIGN(const TypePtr plain, PlainType(field->type()));
    if (!plain->Equals(*field->type())) {
      return Error(Code::kInvalidArgument, "column ", Quote(field->name()), " must be given as ",
                   plain->ToString());
    }
  }
  return std::make_unique<Writer>(file, std::move(schema), std::move(options), pool);
}

}  // namespace scantoken
