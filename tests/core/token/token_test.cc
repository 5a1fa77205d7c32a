#include "core/token/token.h"

#include <arrow/type.h>

#include <random>

#include "core/base/checksum.h"
#include "core/base/text.h"
#include "core/token/features.h"
#include "core/token/flat.h"
#include "schema/token_generated.h"
#include "tests/support/check.h"
#include "tests/support/fixtures.h"

namespace scantoken::test {
namespace {

Part SamplePart() {
  Part part;
  part.format = "parquet";
  part.table = Ok(Uri::Parse("/data/sales 2026"));
  part.table_id = std::string("\0id", 3);
  part.spec.projection = MakeSchema(
      "id:int64,é:decimal(38,9),big:decimal(70,2),at:timestamp(ns,Asia/"
      "Tokyo),local:timestamp_ntz(ms),t:time(s),"
      "d:duration,u:binary(16),n:null,deep:map<string,list<struct<a:uint8,b:timestamp>>>");
  part.spec.filter =
      Ok(Bind(Ok(Expression::Parse("id IN (1, 5) OR at IS NULL")), *part.spec.projection));
  part.spec.settings = {.limit = 0,
                        .fault_tolerant = true,
                        .batch_rows = 7,
                        .batch_bytes = 99,
                        .strings = StringLayout::kView,
                        .portable_types = true,
                        .replica_selection = ReplicaSelection::kLeader,
                        .max_token_size = 5000,
                        .query_id = "q1"};
  part.estimate = {12, 34};
  part.replicas = {{"w1", "/rack1", ReplicaHint::Role::kLeader},
                   {"w2", "", ReplicaHint::Role::kFollower}};
  part.work = "opaque work";
  return part;
}

std::string BodyOf(const Token& token) {
  return std::string(View(fb::GetToken(token.bytes().data())->body()));
}

std::string WithValidChecksum(std::string_view body) {
  FlatBuilder builder;
  const auto nested = PutNested(builder, body);
  return FinishFlat(builder, fb::CreateToken(builder, nested, Checksum(body)), "STKN");
}

TEST(Token, ANameThatNoReaderWouldTakeIsRefusedAtPlanning) {
  const auto bad = arrow::field("\xD2\xCF", arrow::int8());
  for (const auto& column : {bad, arrow::field("c", arrow::list(arrow::struct_({bad})))}) {
    Part part = SamplePart();
    part.spec.projection = arrow::schema({column});
    EXPECT_TRUE(Fails(Token::Encode(part), Code::kInvalidArgument, "not UTF-8"));
  }
  Part part = SamplePart();
  part.spec.projection =
      arrow::schema({arrow::field("t", arrow::timestamp(arrow::TimeUnit::MICRO, "a\nb"))});
  EXPECT_TRUE(Fails(Token::Encode(part), Code::kInvalidArgument, "time zone"));
}

TEST(Token, RoundTripsEveryField) {
  const Part original = SamplePart();
  const Token token = Ok(Token::Encode(original));
  // An odd address, as in the middle of a message.
  const std::string shifted = "x" + std::string(token.bytes());
  const Token parsed = Ok(Token::Parse(std::string_view(shifted).substr(1)));
  const Part& part = parsed.part();
  EXPECT_EQ(parsed.id(), token.id());
  EXPECT_TRUE(part.spec.projection->Equals(*original.spec.projection, true));
  EXPECT_EQ(part.spec.filter.ToString(), original.spec.filter.ToString());
  EXPECT_EQ(part.table, original.table);
  EXPECT_EQ(part.table_id, original.table_id);
  EXPECT_EQ(part.spec.settings.limit, 0);
  EXPECT_EQ(part.spec.settings.strings, StringLayout::kView);
  EXPECT_EQ(part.spec.settings.query_id, "q1");
  EXPECT_EQ(part.estimate.bytes, 34);
  EXPECT_EQ(part.replicas.at(0).location, "/rack1");
  EXPECT_EQ(part.work, original.work);
  EXPECT_EQ(Ok(Token::Encode(part)).bytes(), token.bytes());
  EXPECT_EQ(Ok(Token::EncodedSize(part)), std::ssize(token.bytes()));
  EXPECT_EQ(Ok(Token::ParseText(ToBase64(token.bytes()) + "\r\n")).bytes(), token.bytes());
}

TEST(Token, DescendantsKeepTheRootId) {
  const Token root = Ok(Token::Encode(SamplePart()));
  const Token child = Ok(root.Derive(root.part()));
  Part other = child.part();
  other.work = "less work";
  const Token grandchild = Ok(Token::Parse(Ok(child.Derive(other)).bytes()));
  EXPECT_EQ(root.root_id(), root.id());
  EXPECT_EQ(grandchild.root_id(), root.id());
  EXPECT_NE(grandchild.id(), child.id());
}

TEST(Token, EveryCutAndFlippedBitIsRefusedOrHarmless) {
  const Token token = Ok(Token::Encode(SamplePart()));
  const std::string bytes(token.bytes());
  for (size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_TRUE(Fails(Token::Parse(bytes.substr(0, size)), Code::kInvalidToken)) << size;
  }
  for (size_t bit = 0; bit < bytes.size() * 8; ++bit) {
    std::string damaged = bytes;
    damaged[bit / 8] ^= static_cast<char>(1 << bit % 8);
    const auto parsed = Token::Parse(damaged);
    // The envelope has padding, and a size in its table that no reader uses.
    EXPECT_TRUE(parsed.ok() ? parsed->id() == token.id()
                            : CodeOf(parsed.status()) == Code::kInvalidToken)
        << bit;
  }
}

TEST(Token, AMutatedBodyBehindAValidChecksumIsRefusedOrSound) {
  const std::string body = BodyOf(Ok(Token::Encode(SamplePart())));
  std::mt19937 random(7);
  int refused = 0;
  for (int round = 0; round < 20'000; ++round) {
    std::string mutated = body;
    for (int i = 0; i <= round % 3; ++i)
      mutated[random() % body.size()] = static_cast<char>(random());
    const auto parsed = Token::Parse(WithValidChecksum(mutated));
    if (parsed.ok()) {
      ASSERT_TRUE(Token::EncodedSize(parsed->part()).ok()) << round;
      continue;
    }
    ++refused;
    const Code code = CodeOf(parsed.status());
    ASSERT_TRUE(code == Code::kInvalidToken || code == Code::kNeedsUpgrade ||
                code == Code::kLimitExceeded)
        << parsed.status().message();
  }
  EXPECT_GT(refused, 5'000);
}

TEST(Token, AnUnknownRequiredFeatureNeedsAnUpgrade) {
  Part part = SamplePart();
  part.required_features = {kLastTokenFeature + 1};
  EXPECT_TRUE(Fails(Token::Parse(Ok(Token::Encode(part)).bytes()), Code::kNeedsUpgrade, "upgrade"));
}

TEST(Token, SizeLimitsNameWhatIsTooBig) {
  Part part = SamplePart();
  part.work = std::string(6000, 'w');
  EXPECT_TRUE(Fails(Token::Encode(part), Code::kLimitExceeded, "files or bounds 6000"));
  EXPECT_TRUE(Fails(Token::Parse(std::string(kTokenBytesLimit.most + 1, 'x')), Code::kLimitExceeded,
                    "token size"));
}

TEST(Token, HoldsTenThousandColumnsAndNoMore) {
  Part part = SamplePart();
  part.spec.settings.max_token_size = kTokenBytesLimit.most;
  arrow::FieldVector fields;
  for (int i = 0; i < 10'000; ++i)
    fields.push_back(arrow::field("c" + std::to_string(i), arrow::int8()));
  part.spec.projection = arrow::schema(fields);
  EXPECT_EQ(Ok(Token::Parse(Ok(Token::Encode(part)).bytes())).part().spec.projection->num_fields(),
            10'000);
  fields.push_back(arrow::field("more", arrow::int8()));
  part.spec.projection = arrow::schema(fields);
  EXPECT_TRUE(Fails(Token::Encode(part), Code::kLimitExceeded, "column count"));
}

}  // namespace
}  // namespace scantoken::test
