#include <arrow/type.h>

#include <algorithm>

#include "core/columnar/orc/orc_reader.h"

namespace scantoken {
namespace {

int64_t Scale(int64_t amount, double factor) {
  constexpr double kMost = 1e15;
  return static_cast<int64_t>(std::min(static_cast<double>(amount) * factor, kMost));
}

// The adapter shows no sizes of columns, so a stripe's bytes are shared out by these.
double AssumedWidth(const arrow::Field& field) {
  constexpr int kOfVariableValues = 24;
  const int bits = field.type()->bit_width();
  return bits > 0 ? bits / 8.0 : kOfVariableValues;
}

class OrcFile final : public ColumnarFile {
 public:
  explicit OrcFile(OrcFooter footer)
      : footer_(std::make_shared<const OrcFooter>(std::move(footer))) {}

  const SchemaPtr& schema() const override { return footer_->schema; }
  int64_t row_count() const override { return footer_->row_count; }
  uint64_t footer_hash() const override { return footer_->hash; }

  Result<std::vector<RowGroupSurvey>> Survey(const FileRequest& request) const override {
    STK_ASSIGN(const FileMapping mapping, FileMapping::Make(request, *schema()));
    const Verdict verdict = Judge(mapping.filter(), [](const Column&) { return Bounds(); });
    double width = 0;
    for (const int index : OrcColumnsToRead(mapping, *schema()))
      width += AssumedWidth(*schema()->field(index));
    double total_width = 0;
    for (const auto& field : schema()->fields()) total_width += AssumedWidth(*field);

    std::vector<RowGroupSurvey> surveys;
    for (const OrcStripe& stripe : footer_->stripes) {
      const int64_t stored = width > 0 ? Scale(stripe.bytes, width / total_width) : 0;
      surveys.push_back({.rows = stripe.rows,
                         .verdict = verdict,
                         .stored_bytes = stored,
                         .decoded_bytes = std::max(stored, Scale(stripe.rows.size(), width)),
                         .total_stored_bytes = stripe.bytes});
    }
    return surveys;
  }

  Result<std::unique_ptr<FileReader>> Read(const Context& context, std::shared_ptr<InputFile> input,
                                           FileRequest request, Counters* counters) const override {
    return MakeOrcReader(context, footer_, std::move(input), std::move(request), counters);
  }

 private:
  std::shared_ptr<const OrcFooter> footer_;
};

Result<std::shared_ptr<const ColumnarFile>> OpenOrc(const Context& context,
                                                    const std::shared_ptr<InputFile>& input,
                                                    Counters* counters) {
  STK_ASSIGN(const auto decoder, OrcDecoder::Open(context, input, counters));
  STK_ASSIGN(OrcFooter footer, decoder->ReadFooter());
  return std::make_shared<const OrcFile>(std::move(footer));
}

}  // namespace

const FileKind& OrcKind() {
  // ORC stores seconds and nanoseconds apart, so it holds more than the type that it is read in.
  static constexpr FileKind kKind{
      .name = "orc", .magic = "ORC", .open = OpenOrc, .has_times_beyond_its_types = true};
  return kKind;
}

}  // namespace scantoken
