#include "core/token/token.h"

#include <arrow/type.h>

#include <algorithm>
#include <vector>

#include "core/base/checksum.h"
#include "core/base/text.h"
#include "core/token/features.h"
#include "core/token/filter_codec.h"
#include "core/token/schema_codec.h"
#include "schema/token_generated.h"

namespace scantoken {
namespace {

constexpr size_t kIdSize = 16;

Result<std::string> EncodeBody(const Part& part) {
  FlatBuilder builder;
  const ReadSettings& settings = part.spec.settings;
  // Each is built in a statement of its own: the order of arguments would vary by compiler.
  const auto work = PutNested(builder, part.work);
  STK_ASSIGN(const auto projection, EncodeSchema(builder, *part.spec.projection));
  STK_ASSIGN(const auto filter, EncodeFilter(builder, part.spec.filter));
  std::vector<flatbuffers::Offset<fb::Replica>> hints;
  for (const ReplicaHint& hint : part.replicas) {
    const auto host = PutText(builder, hint.host);
    const auto location = PutText(builder, hint.location);
    hints.push_back(
        fb::CreateReplica(builder, host, location, static_cast<fb::ReplicaRole>(hint.role)));
  }
  const auto replicas = hints.empty() ? 0 : builder.CreateVector(hints);
  const auto features =
      part.required_features.empty() ? 0 : builder.CreateVector(part.required_features);
  const auto format = PutText(builder, part.format);
  const auto table = PutText(builder, part.table.ToString());
  const auto table_id = PutBytes(builder, part.table_id);
  const auto query_id = PutText(builder, settings.query_id);
  const auto root_id = PutBytes(builder, part.root_id);
  return FinishFlat(
      builder,
      fb::CreateBody(builder, features, format, table, table_id, projection, filter,
                     settings.limit.value_or(-1), settings.fault_tolerant, settings.batch_rows,
                     settings.batch_bytes, static_cast<fb::StringLayout>(settings.strings),
                     settings.portable_types,
                     static_cast<fb::ReplicaSelection>(settings.replica_selection),
                     settings.max_token_size, query_id, part.estimate.rows, part.estimate.bytes,
                     replicas, root_id, work));
}

std::string Envelop(std::string_view body) {
  FlatBuilder builder(body.size() + 64);
  const auto nested = PutNested(builder, body);
  return FinishFlat(builder, fb::CreateToken(builder, nested, Checksum(body)),
                    fb::TokenIdentifier());
}

Status Damaged(std::string_view why) {
  return Error(Code::kInvalidToken, "the token is damaged: ", why);
}

/// The body, once its checksum has held.
Result<std::string_view> OpenEnvelope(const std::string& bytes) {
  if (bytes.size() < 8 || !fb::TokenBufferHasIdentifier(bytes.data())) {
    return Error(Code::kInvalidToken, "this is not a scan token: it lacks the STKN mark");
  }
  const auto* token = VerifyFlat<fb::Token>(bytes, fb::TokenIdentifier());
  if (token == nullptr) return Damaged("it is cut short or malformed");
  const std::string_view body = View(token->body());
  if (Checksum(body) != token->checksum()) return Damaged("its checksum does not match");
  return body;
}

Result<std::vector<uint32_t>> DecodeFeatures(const fb::Body& body) {
  if (body.required_features() == nullptr) return std::vector<uint32_t>();
  std::vector<uint32_t> features(body.required_features()->begin(),
                                 body.required_features()->end());
  for (const uint32_t feature : features) {
    if (feature == 0 || feature > kLastTokenFeature) {
      return Error(Code::kNeedsUpgrade, "the token needs feature ", feature,
                   ", which this version of scantoken lacks; upgrade this process");
    }
  }
  return features;
}

Result<ReadSettings> DecodeSettings(const fb::Body& body) {
  const auto within = [](int64_t value, int64_t most) { return value >= 1 && value <= most; };
  if (body.limit() < -1 || !within(body.batch_rows(), ReadSettings::kMostBatchRows) ||
      !within(body.batch_bytes(), ReadSettings::kMostBatchBytes) ||
      !within(body.max_token_size(), kTokenBytesLimit.most) ||
      body.strings() > fb::StringLayout::MAX ||
      body.replica_selection() > fb::ReplicaSelection::MAX) {
    return Damaged("a setting is out of range");
  }
  return ReadSettings{.limit = body.limit() < 0 ? std::nullopt : std::optional(body.limit()),
                      .fault_tolerant = body.fault_tolerant(),
                      .batch_rows = body.batch_rows(),
                      .batch_bytes = body.batch_bytes(),
                      .strings = static_cast<StringLayout>(body.strings()),
                      .portable_types = body.portable_types(),
                      .replica_selection = static_cast<ReplicaSelection>(body.replica_selection()),
                      .max_token_size = body.max_token_size(),
                      .query_id = std::string(View(body.query_id()))};
}

Result<std::vector<ReplicaHint>> DecodeReplicas(const fb::Body& body) {
  std::vector<ReplicaHint> hints;
  for (uint32_t i = 0; i < SizeOf(body.replicas()); ++i) {
    const fb::Replica& replica = *body.replicas()->Get(i);
    const std::string_view host = View(replica.host());
    const std::string_view location = View(replica.location());
    if (!IsUtf8(host) || !IsUtf8(location)) return Damaged("a replica is malformed");
    // A hint is only advice, so a role from a later version need not stop the read.
    const auto role = std::min(replica.role(), fb::ReplicaRole::Cache);
    hints.push_back(
        {std::string(host), std::string(location), static_cast<ReplicaHint::Role>(role)});
  }
  return hints;
}

Result<Part> DecodeBody(std::string_view bytes) {
  const auto* body = VerifyFlat<fb::Body>(bytes);
  if (body == nullptr) return Damaged("its body is malformed");
  Part part;
  // First, since a feature may change the meaning of all else.
  STK_ASSIGN(part.required_features, DecodeFeatures(*body));
  part.format = View(body->format());
  part.table_id = View(body->table_id());
  part.estimate = {body->estimated_rows(), body->estimated_bytes()};
  part.root_id = View(body->root_id());
  part.work = View(body->work());
  if (part.format.empty()) return Damaged("it names no format");
  if (part.estimate.rows < 0 || part.estimate.bytes < 0) return Damaged("an estimate is negative");
  if (!part.root_id.empty() && part.root_id.size() != kIdSize) return Damaged("bad root id");
  STK_ASSIGN(part.table, Uri::ParseStored(View(body->table_uri())));
  STK_ASSIGN(part.spec.projection, DecodeSchema(body->projection()));
  if (!part.spec.projection->HasDistinctFieldNames()) return Damaged("a column repeats");
  STK_ASSIGN(part.spec.filter, DecodeFilter(body->filter()));
  STK_ASSIGN(part.spec.settings, DecodeSettings(*body));
  STK_ASSIGN(part.replicas, DecodeReplicas(*body));
  return part;
}

Status TooLarge(const Part& part, int64_t size) {
  FlatBuilder columns;
  FlatBuilder filter;
  STK_TRY(EncodeSchema(columns, *part.spec.projection));
  STK_TRY(EncodeFilter(filter, part.spec.filter));
  return Error(Code::kLimitExceeded, "a token of ", size,
               " bytes exceeds the largest token size (max_token_size) of ",
               part.spec.settings.max_token_size, ": its columns take ", columns.GetSize(),
               ", its filter ", filter.GetSize(), " and its files or bounds ", part.work.size());
}

}  // namespace

Result<Token> Token::Encode(Part part) {
  STK_ASSIGN(const std::string body, EncodeBody(part));
  std::string bytes = Envelop(body);
  if (std::ssize(bytes) > part.spec.settings.max_token_size)
    return TooLarge(part, std::ssize(bytes));
  return Token({std::move(part), std::move(bytes), Fingerprint(body)});
}

Result<int64_t> Token::EncodedSize(const Part& part) {
  STK_ASSIGN(const std::string body, EncodeBody(part));
  return std::ssize(Envelop(body));
}

Result<Token> Token::Parse(std::string_view bytes) {
  STK_TRY(kTokenBytesLimit.Check(std::ssize(bytes)));
  std::string copy(bytes);
  STK_ASSIGN(const std::string_view body, OpenEnvelope(copy));
  Result<Part> part = DecodeBody(body);
  if (!part.ok()) {
    const Code code = CodeOf(part.status());
    if (code == Code::kInvalidToken || code == Code::kNeedsUpgrade) return part.status();
    return Blame(part.status(), Code::kInvalidToken, "the token is damaged");
  }
  std::string id = Fingerprint(body);
  return Token({std::move(*part), std::move(copy), std::move(id)});
}

Result<Token> Token::ParseText(std::string_view text) {
  text = Trim(text);
  // Padding takes up to two bytes off, which Parse will see.
  STK_TRY(kTokenBytesLimit.Check(std::ssize(text) / 4 * 3 - 2));
  const auto bytes = FromBase64(text);
  if (!bytes)
    return Error(Code::kInvalidToken,
                 "the token is not whole base64 text: ", Quote(text.substr(0, 40)));
  return Parse(*bytes);
}

Result<Token> Token::Derive(Part part) const {
  part.root_id = root_id();
  return Encode(std::move(part));
}

}  // namespace scantoken
