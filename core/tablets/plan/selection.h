#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/source/part.h"
#include "core/tablets/plan/key_space.h"
#include "core/tablets/store/snapshot.h"

namespace scantoken::tablets {

/// A data file that a request has to read.
struct SelectedFile {
  NodeList nodes;
  DataFile file;
  /// At least as many as the file has live rows within the request's keys.
  int64_t rows = 0;
};

/// Some keys of a selection.
struct Slice {
  KeyRange keys;
  Estimate estimate;
};

/// `estimate`, scaled down to the limit if there is one.
Estimate WithinLimit(Estimate estimate, const ReadSettings& settings);

/// The files of some tablets that may hold what a request asks for.
struct Selection {
  SnapshotPtr snapshot;
  ReadRequest request;
  /// By their least keys.
  std::vector<SelectedFile> files;
  int64_t files_skipped = 0;

  /// `space` holds every key that `request` can match.
  static Result<Selection> Make(const Context& context, SnapshotPtr snapshot, ReadRequest request,
                                const KeySpace& space, std::span<Tablet> tablets);

  [[nodiscard]] Estimate Estimated() const;
  /// Of all columns.
  [[nodiscard]] int64_t StoredBytes() const;
  /// Cuts the request's keys into at most `count` slices with near-equal numbers of live rows, by
  /// the files' key samples. No data file is opened.
  Result<std::vector<Slice>> Cut(const Context& context, int64_t count) const;
};

}  // namespace scantoken::tablets
