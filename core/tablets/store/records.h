#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/tablets/store/snapshot.h"
#include "core/token/flat.h"
#include "schema/manifest_generated.h"

// The stored form of each record. A decoder gives nothing for bytes that break the record's rules.

namespace scantoken::tablets {

namespace manifest = fb::manifest;

template <typename T>
std::vector<T> GetList(const flatbuffers::Vector<T>* list) {
  return list == nullptr ? std::vector<T>() : std::vector<T>(list->begin(), list->end());
}
template <typename T>
flatbuffers::Offset<flatbuffers::Vector<T>> PutList(FlatBuilder& builder,
                                                    const std::vector<T>& list) {
  if (list.empty()) return {};
  return builder.CreateVector(list);
}

flatbuffers::Offset<manifest::Blob> PutBlob(FlatBuilder& builder, const Blob& blob);
Blob GetBlob(const manifest::Blob* blob);

std::string EncodeRoot(const Root& root);
std::optional<Root> DecodeRoot(std::string_view bytes);

/// `definition.nodes` is not stored: it follows from `nodes`.
Result<std::string> EncodeDefinition(const Definition& definition,
                                     const std::vector<NodeEntry>& nodes);
Status DecodeDefinition(std::string_view bytes, Definition* definition,
                        std::vector<NodeEntry>* nodes);

std::string EncodeRange(const Range& range);
std::optional<Range> DecodeRange(std::string_view bytes);

flatbuffers::Offset<manifest::Tablet> PutTablet(FlatBuilder& builder, const Tablet& tablet);
std::optional<Tablet> GetTablet(const manifest::Tablet* stored);
std::string EncodeTablet(const Tablet& tablet);
std::optional<Tablet> DecodeTablet(std::string_view bytes);

std::string EncodeChange(const TabletChange& change);
std::optional<TabletChange> DecodeChange(std::string_view bytes);

std::string EncodeSamples(const KeySamples& samples);
std::optional<KeySamples> DecodeSamples(std::string_view bytes, int64_t rows);

}  // namespace scantoken::tablets
