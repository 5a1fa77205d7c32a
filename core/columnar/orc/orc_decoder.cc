#include "core/columnar/orc/orc_decoder.h"

#include <arrow/adapters/orc/adapter.h>
#include <arrow/array/array_base.h>
#include <arrow/buffer.h>
#include <arrow/record_batch.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <string>
#include <utility>

#include "core/base/checksum.h"
#include "core/base/text.h"
#include "core/columnar/orc/orc_key_view.h"
#include "core/columnar/orc/orc_types.h"
#include "core/io/arrow_io.h"
#include "core/source/conform.h"

namespace scantoken {
namespace {

constexpr int64_t kRemoteWindowBytes = 1 << 20;
constexpr size_t kMostWindows = 64;
constexpr size_t kStreamsPerColumn = 3;

Result<SchemaPtr> PlainSchema(const arrow::Schema& schema) {
  STK_TRY(kColumnLimit.Check(schema.num_fields()));
  for (const auto& field : schema.fields()) {
    if (schema.GetFieldIndex(field->name()) < 0) {
      return Error(Code::kUnsupported, "two columns are named ", Quote(field->name()));
    }
  }
  STK_ASSIGN(const TypePtr row, PlainType(arrow::struct_(schema.fields())));
  return arrow::schema(row->fields());
}

}  // namespace

/// The ORC library reads each stream in small pieces and keeps only the text of a failure. This
/// reads ahead where requests are costly, and remembers the failure itself.
class OrcDecoder::Input final : public InputFile {
 public:
  Input(Context context, std::shared_ptr<InputFile> file, Counters* counters)
      : context_(std::move(context)), file_(std::move(file)), counters_(counters) {}

  const Uri& uri() const override { return file_->uri(); }
  const FileInfo& info() const override { return file_->info(); }
  bool is_remote() const override { return file_->is_remote(); }
  Status CheckUnchanged() const override { return file_->CheckUnchanged(); }
  Status ReadAt(int64_t offset, std::span<uint8_t> out) const override {
    return failure_ = Read({offset, std::ssize(out)}, out);
  }

  arrow::MemoryPool* pool() const { return context_.pool(); }
  void ExpectStreams(size_t count) { most_windows_ = std::min(count + 1, kMostWindows); }
  Status TakeFailure() { return std::exchange(failure_, {}); }

 private:
  struct Window {
    int64_t offset = 0;
    std::shared_ptr<arrow::Buffer> bytes;
  };

  Status Read(ByteRange range, std::span<uint8_t> out) const {
    STK_TRY(context_.cancel.Check());
    STK_TRY(CheckRange(range));
    if (out.empty()) return Status::OK();
    if (!is_remote() || range.length >= kRemoteWindowBytes) return Fetch(range.offset, out);
    auto found = std::find_if(windows_.begin(), windows_.end(), [&](const Window& window) {
      return window.offset <= range.offset &&
             range.offset + range.length <= window.offset + window.bytes->size();
    });
    Window window{.offset = range.offset};
    if (found != windows_.end()) {
      window = *found;
      windows_.erase(found);
    } else {
      STK_ASSIGN(window.bytes,
                 arrow::AllocateBuffer(std::min(kRemoteWindowBytes, info().size - range.offset),
                                       context_.pool()));
      STK_TRY(Fetch(range.offset,
                    {window.bytes->mutable_data(), static_cast<size_t>(window.bytes->size())}));
    }
    std::memcpy(out.data(), window.bytes->data() + (range.offset - window.offset), out.size());
    windows_.push_front(std::move(window));
    if (windows_.size() > most_windows_) windows_.pop_back();
    return Status::OK();
  }

  Status Fetch(int64_t offset, std::span<uint8_t> out) const {
    if (counters_ != nullptr) {
      ++counters_->read_requests;
      counters_->bytes_read += std::ssize(out);
    }
    return file_->ReadAt(offset, out);
  }

  Context context_;
  std::shared_ptr<InputFile> file_;
  Counters* counters_;
  size_t most_windows_ = 1;
  /// The most recently used first.
  mutable std::deque<Window> windows_;
  mutable Status failure_;
};

struct OrcDecoder::KeyCheck {
  OrcKeyView view;
  std::unique_ptr<arrow::adapters::orc::ORCFileReader> reader;
  std::shared_ptr<arrow::RecordBatchReader> stripe;
};

OrcDecoder::OrcDecoder() = default;
OrcDecoder::~OrcDecoder() = default;

Status OrcDecoder::Explain(const Status& failure) {
  STK_TRY(input_->TakeFailure());
  const std::string file = input_->uri().Display();
  const std::string reason = Printable(failure.message());
  const auto mentions = [&](const char* text) { return reason.find(text) != std::string::npos; };
  if (failure.IsOutOfMemory() || failure.IsCapacityError() || mentions("std::bad_alloc")) {
    return Error(Code::kOutOfMemory, "cannot read ", file, ": ", reason);
  }
  if (mentions("Time zone file")) {
    return Error(Code::kUnsupported, "the timestamps in ", file, " need time-zone data: ", reason);
  }
  if (mentions("out of range for nanosecond")) {
    return Error(Code::kUnsupported, file,
                 " has a timestamp outside the years 1678 to 2261, which "
                 "ORC is read in; leave that column out: ",
                 reason);
  }
  if (failure.IsNotImplemented())
    return Error(Code::kUnsupported, "cannot read ", file, ": ", reason);
  STK_TRY(input_->CheckUnchanged());
  return Error(Code::kCorrupt, file, " is not a valid ORC file: ", reason);
}

template <typename Call>
auto OrcDecoder::Guard(const Call& call) -> decltype(call()) {
  try {
    auto outcome = call();
    if (outcome.ok()) return outcome;
    return Explain(arrow::ToStatus(outcome));
  } catch (const std::exception& exception) {
    return Explain(Status::UnknownError(exception.what()));
  }
}

Result<std::unique_ptr<OrcDecoder>> OrcDecoder::Open(const Context& context,
                                                     std::shared_ptr<InputFile> input,
                                                     Counters* counters) {
  std::unique_ptr<OrcDecoder> decoder(new OrcDecoder());
  decoder->input_ = std::make_shared<Input>(context, std::move(input), counters);
  const auto file = AsArrowFile(decoder->input_, context.pool(), nullptr);
  STK_ASSIGN(decoder->reader_, decoder->Guard([&] {
    return arrow::adapters::orc::ORCFileReader::Open(file, context.pool());
  }));
  STK_ASSIGN(const std::string tail, decoder->Guard([&]() -> Result<std::string> {
    return decoder->reader_->GetSerializedFileTail();
  }));
  const Status types = CheckOrcTypes(tail);
  if (!types.ok()) return Annotate(types, decoder->input_->uri().Display());
  return decoder;
}

Result<OrcFooter> OrcDecoder::ReadFooter() {
  OrcFooter footer;
  STK_ASSIGN(const SchemaPtr stored, Guard([&] { return reader_->ReadSchema(); }));
  const Result<SchemaPtr> schema = PlainSchema(*stored);
  if (!schema.ok()) return Annotate(schema.status(), input_->uri().Display());
  footer.schema = *schema;

  const int64_t size = input_->info().size;
  const int64_t total_rows = reader_->NumberOfRows();
  int64_t end_of_previous = 0;
  for (int64_t index = 0; index < reader_->NumberOfStripes(); ++index) {
    const auto stripe = reader_->GetStripeInformation(index);
    if (stripe.num_rows == 0) continue;
    if (stripe.num_rows < 0 || total_rows < 0 || stripe.num_rows > total_rows - footer.row_count ||
        stripe.offset < end_of_previous || stripe.length <= 0 ||
        stripe.length > size - stripe.offset) {
      return Explain(Status::Invalid("stripe ", index, " is out of place"));
    }
    footer.stripes.push_back(
        {{footer.row_count, footer.row_count + stripe.num_rows}, stripe.length, index});
    footer.row_count += stripe.num_rows;
    end_of_previous = stripe.offset + stripe.length;
  }
  if (footer.row_count != total_rows)
    return Explain(Status::Invalid("its stripes lack some of its rows"));

  // The file ends with the footer, the postscript, and a byte that holds the postscript's length.
  const int64_t tail_size = reader_->GetFileFooterLength() + reader_->GetFilePostscriptLength() + 1;
  STK_TRY(input_->CheckRange({0, tail_size}));
  std::string tail(tail_size, '\0');
  STK_TRY(input_->ReadAt(size - tail_size, {reinterpret_cast<uint8_t*>(tail.data()), tail.size()}));
  footer.hash = Checksum(tail);
  return footer;
}

Status OrcDecoder::Start(const OrcStripe& stripe, const std::vector<std::string>& columns,
                         int64_t batch_rows) {
  stripe_.reset();
  input_->ExpectStreams(kStreamsPerColumn * columns.size());
  STK_TRY(Guard([&]() -> Status {
    STK_ASSIGN(stripe_, reader_->GetStripeReader(stripe.index, batch_rows, columns));
    if (stripe_->schema()->field_names() == columns) return Status::OK();
    // The library took a name with a dot for the path of a struct field.
    return reader_->GetStripeReader(stripe.index, batch_rows).Value(&stripe_);
  }));
  return StartKeyChecks(stripe, batch_rows);
}

Status OrcDecoder::StartKeyChecks(const OrcStripe& stripe, int64_t batch_rows) {
  const std::vector<std::string> columns = stripe_->schema()->field_names();
  if (columns != checked_columns_) {
    auto views = MakeOrcKeyViews(input_, reader_->GetSerializedFileTail(), columns);
    if (!views.ok()) return Annotate(views.status(), input_->uri().Display());
    key_checks_.clear();
    for (OrcKeyView& view : *views) key_checks_.push_back({std::move(view)});
    checked_columns_ = columns;
  }
  input_->ExpectStreams(kStreamsPerColumn * (columns.size() + 2 * key_checks_.size()));
  return Guard([&]() -> Status {
    for (KeyCheck& check : key_checks_) {
      if (!check.reader) {
        const auto file = AsArrowFile(check.view.file, input_->pool(), nullptr);
        STK_ASSIGN(check.reader, arrow::adapters::orc::ORCFileReader::Open(file, input_->pool()));
      }
      const std::vector<std::string> only = {check.view.alias};
      STK_ASSIGN(check.stripe, check.reader->GetStripeReader(stripe.index, batch_rows, only));
    }
    return Status::OK();
  });
}

Status OrcDecoder::CheckKeys() {
  for (const KeyCheck& check : key_checks_) {
    STK_ASSIGN(const BatchPtr batch, Guard([&] { return check.stripe->Next(); }));
    if (batch && check.view.HasNullKey(*batch->column_data(0))) {
      return Error(Code::kUnsupported, "the column ", Quote(check.view.column), " of ",
                   input_->uri().Display(),
                   " has a map with a null key, which Arrow cannot hold; leave that column out");
    }
  }
  return Status::OK();
}

Result<BatchPtr> OrcDecoder::Next(int64_t expected_rows) {
  STK_TRY(CheckKeys());
  return Guard([&]() -> Result<BatchPtr> {
    STK_ASSIGN(BatchPtr batch, stripe_->Next());
    if (!batch || batch->num_rows() != expected_rows) {
      return Status::Invalid("a stripe does not have the rows that the footer gives it");
    }
    for (int index = 0; index < batch->num_columns(); ++index) {
      const Status valid = batch->column(index)->ValidateFull();
      if (!valid.ok()) return Annotate(valid, "column " + Quote(batch->column_name(index)));
    }
    return batch;
  });
}

}  // namespace scantoken
