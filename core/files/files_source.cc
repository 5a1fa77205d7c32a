#include "core/files/files_source.h"

#include <arrow/record_batch.h>

#include <utility>
#include <vector>

#include "core/files/footers.h"

namespace scantoken::files {
namespace {

class FilesSource final : public Source {
 public:
  FilesSource(Context context, const FileKind& kind, Part part, Work work, Counters* counters)
      : context_(std::move(context)),
        kind_(kind),
        part_(std::move(part)),
        work_(std::move(work)),
        counters_(counters),
        total_rows_(Totals::Of(work_.files).rows) {
    part_.work = {};
  }

  Result<BatchPtr> Next(int64_t wanted) override {
    while (index_ < work_.files.size()) {
      if (!reader_) STK_TRY(OpenReader());
      Result<FileBatch> batch = reader_->Next(wanted);
      // Whatever was decoded from a file that is being rewritten, or failed to be, means nothing.
      STK_TRY(input_->CheckUnchanged());
      position_ = reader_->position();
      STK_ASSIGN(latest_, std::move(batch));
      if (latest_.rows) {
        latest_rows_ = latest_.rows->num_rows();
        return std::move(latest_.rows);
      }
      CloseReader();
    }
    return nullptr;
  }

  Result<std::optional<Part>> Remainder(int64_t unsent) const override {
    if (index_ == work_.files.size()) return std::nullopt;
    FileWork first = RestOfFile(unsent > 0 ? latest_.RowNumber(latest_rows_ - unsent) : position_);
    std::vector<FileWork> files;
    if (!first.slices.empty()) files.push_back(std::move(first));
    files.insert(files.end(), work_.files.begin() + static_cast<ptrdiff_t>(index_) + 1,
                 work_.files.end());
    if (files.empty()) return std::nullopt;
    return PartFor(part_, work_.columns, files);
  }

  [[nodiscard]] double progress() const override {
    if (index_ == work_.files.size()) return 1;
    int64_t rows = rows_of_closed_files_;
    for (const RowRange& range : ranges_) {
      if (range.begin >= position_) break;
      rows += std::min(range.end, position_) - range.begin;
    }
    return static_cast<double>(rows) / static_cast<double>(total_rows_);
  }

 private:
  Status OpenReader() {
    const FileWork& work = work_.files[index_];
    STK_ASSIGN(OpenFile open, ReopenFile(context_, kind_, work.file, work.footer_hash,
                                         TimeCheck::kUnlessRemapped, counters_));
    ++counters_->files_opened;
    ranges_ = work.Ranges();
    if (ranges_.back().end > open.footer.columnar->row_count()) {
      return Error(Code::kInvalidToken, "the token names rows past the end of ",
                   work.file.Display());
    }
    FileRequest request{.spec = part_.spec, .rows = ranges_};
    STK_ASSIGN(request.constants, work_.columns.partitioning.ValuesOf(*work.file.folder));
    input_ = std::move(open.input);
    STK_ASSIGN(reader_,
               open.footer.columnar->Read(context_, input_, std::move(request), counters_));
    return Status::OK();
  }

  void CloseReader() {
    rows_of_closed_files_ += Totals::Of(work_.files[index_++]).rows;
    position_ = 0;
    reader_.reset();
    input_.reset();
  }

  [[nodiscard]] FileWork RestOfFile(int64_t row) const {
    FileWork rest = work_.files[index_].With({});
    for (const Slice& slice : work_.files[index_].slices) {
      if (slice.rows.end > row) rest.slices.push_back(slice.Within({row, slice.rows.end}));
    }
    return rest;
  }

  Context context_;
  const FileKind& kind_;
  Part part_;
  Work work_;
  Counters* counters_;
  int64_t total_rows_;
  int64_t rows_of_closed_files_ = 0;

  /// Every passing row before this file and row has been given out, and none from it on.
  size_t index_ = 0;
  int64_t position_ = 0;
  std::vector<RowRange> ranges_;
  std::shared_ptr<InputFile> input_;
  std::unique_ptr<FileReader> reader_;
  /// The row numbers of the latest batch.
  FileBatch latest_;
  int64_t latest_rows_ = 0;
};

}  // namespace

std::unique_ptr<Source> MakeFilesSource(const Context& context, const FileKind& kind,
                                        const Part& part, Work work, Counters* counters) {
  return std::make_unique<FilesSource>(context, kind, part, std::move(work), counters);
}

}  // namespace scantoken::files
