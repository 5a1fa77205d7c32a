#pragma once

#include <flatbuffers/flatbuffers.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace scantoken {

using FlatBuilder = flatbuffers::FlatBufferBuilder;
using FlatBytes = flatbuffers::Vector<uint8_t>;

/// An absent field reads as empty.
inline std::string_view View(const flatbuffers::String* text) {
  return text == nullptr ? std::string_view() : std::string_view(text->c_str(), text->size());
}
inline std::string_view View(const FlatBytes* bytes) {
  if (bytes == nullptr) return {};
  return {reinterpret_cast<const char*>(bytes->data()), bytes->size()};
}
template <typename T>
uint32_t SizeOf(const flatbuffers::Vector<T>* vector) {
  return vector == nullptr ? 0 : vector->size();
}

/// An empty value is left out, to keep tokens small.
inline flatbuffers::Offset<flatbuffers::String> PutText(FlatBuilder& builder,
                                                        std::string_view text) {
  if (text.empty()) return {};
  return builder.CreateString(text.data(), text.size());
}
inline flatbuffers::Offset<FlatBytes> PutBytes(FlatBuilder& builder, std::string_view bytes) {
  if (bytes.empty()) return {};
  return builder.CreateVector(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
}
/// For bytes that are a FlatBuffer themselves, and so must stay aligned.
inline flatbuffers::Offset<FlatBytes> PutNested(FlatBuilder& builder, std::string_view bytes) {
  builder.ForceVectorAlignment(bytes.size(), 1, 8);
  return PutBytes(builder, bytes);
}

template <typename Root>
std::string FinishFlat(FlatBuilder& builder, flatbuffers::Offset<Root> root,
                       const char* identifier = nullptr) {
  builder.Finish(root, identifier);
  return {reinterpret_cast<const char*>(builder.GetBufferPointer()), builder.GetSize()};
}

/// The size of the strings and vectors under a verified table, each counted as often as it is
/// named.
size_t UnfoldedBytes(const flatbuffers::Table& table, const flatbuffers::TypeTable& type);

/// The root of untrusted `bytes`, or null if they are not a whole, aligned buffer of that type.
/// The data of a std::string is always aligned.
template <typename Root>
const Root* VerifyFlat(std::string_view bytes, const char* identifier = nullptr) {
  constexpr size_t kLeastSize = 12;
  if (bytes.size() < kLeastSize || bytes.size() >= FLATBUFFERS_MAX_BUFFER_SIZE ||
      reinterpret_cast<uintptr_t>(bytes.data()) % 8 != 0) {
    return nullptr;
  }
  const auto* data = reinterpret_cast<const uint8_t*>(bytes.data());
  // A table takes at least four bytes, so only a buffer that reuses tables can name more.
  const auto most_tables = static_cast<flatbuffers::uoffset_t>(bytes.size() / 4);
  flatbuffers::Verifier verifier(data, bytes.size(), 16, most_tables);
  if (!verifier.VerifyBuffer<Root>(identifier)) return nullptr;
  // A writer may share a short string. Many offsets to a long one would fill memory when decoded.
  constexpr size_t kMostGrowth = 8;
  const size_t unfolded =
      UnfoldedBytes(*flatbuffers::GetRoot<flatbuffers::Table>(data), *Root::MiniReflectTypeTable());
  return unfolded <= kMostGrowth * bytes.size() ? flatbuffers::GetRoot<Root>(data) : nullptr;
}

}  // namespace scantoken
