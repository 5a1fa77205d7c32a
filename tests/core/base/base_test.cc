#include <arrow/type.h>

#include <atomic>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "core/base/catch.h"
#include "core/base/checksum.h"
#include "core/base/options.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/base/type_name.h"
#include "tests/support/check.h"

namespace scantoken::test {
namespace {

TEST(Status, BlameKeepsCausesThatLieOutsideTheBytes) {
  EXPECT_TRUE(Fails(Blame(Status::IOError("bad page"), Code::kCorrupt, "f"), Code::kCorrupt,
                    "f: bad page"));
  EXPECT_TRUE(
      Fails(Blame(Error(Code::kInvalidArgument, "x"), Code::kCorrupt, "f"), Code::kCorrupt));
  EXPECT_TRUE(Fails(Blame(Error(Code::kIo, "disk"), Code::kCorrupt, "f"), Code::kIo, "f: disk"));
  EXPECT_TRUE(Fails(Blame(Status::OutOfMemory("x"), Code::kCorrupt, "f"), Code::kOutOfMemory));
  EXPECT_TRUE(Blame(Status::OK(), Code::kCorrupt, "f").ok());
}

TEST(Catch, TurnsExceptionsIntoStatuses) {
  EXPECT_TRUE(Fails(Catch([]() -> Status { throw std::bad_alloc(); }), Code::kOutOfMemory));
  EXPECT_TRUE(
      Fails(Catch([]() -> Status { throw std::logic_error("why"); }), Code::kInternal, "why"));
}

TEST(Checksum, IsXxh3WholeOrInPieces) {
  EXPECT_EQ(Checksum(""), 0x2D06800538D394C2U);
  EXPECT_EQ(ToHex(Fingerprint("")), "99aa06d3014798d86001c324468d497f");
  RunningChecksum running;
  running.Add(std::string(700, 'a'));
  running.Add(std::string(900, 'a'));
  EXPECT_EQ(running.value(), Checksum(std::string(1600, 'a')));
}

TEST(Options, LastValueWinsAndListsCollect) {
  const Options options = {{"n", "1"}, {"root", "a"}, {"n", "2"}, {"root", "b"}};
  OptionReader reader(options, "scan");
  EXPECT_EQ(reader.Integer("n", 0), 2);
  EXPECT_EQ(reader.List("root"), (std::vector<std::string>{"a", "b"}));
  EXPECT_TRUE(reader.Finish().ok());
}

TEST(Options, RefusesUnknownKeysAndBadValuesByName) {
  const Options options = {{"limt", "x"}};
  OptionReader unknown(options, "scan");
  unknown.Integer("limit", 0);
  EXPECT_TRUE(Fails(unknown.Finish(), Code::kInvalidArgument, "'limt'; did you mean 'limit'?"));
  OptionReader bad(options, "scan");
  EXPECT_EQ(bad.Integer("limt", 0), std::nullopt);
  EXPECT_TRUE(
      Fails(bad.Finish(), Code::kInvalidArgument, "option 'limt': 'x' is not a whole number"));
}

TEST(Json, RefusesDeepNestingButNotBracketsInStrings) {
  EXPECT_TRUE(Fails(ParseJson(std::string(100'000, '['), "spec"), Code::kLimitExceeded));
  EXPECT_EQ(
      Ok(ParseJson("\"\\\"" + std::string(999, '[') + "\"", "spec")).get<std::string>().size(),
      1000U);
  EXPECT_TRUE(Fails(ParseJson("{\n\"a\": }", "spec"), Code::kInvalidArgument, "line 2"));
}

TEST(ParallelFor, RunsEachTaskOnceAndReportsTheFirstFailure) {
  std::vector<std::atomic<int>> runs(1000);
  Ok(ParallelFor(runs.size(), 4, [&](size_t i) {
    ++runs[i];
    return Status::OK();
  }));
  for (const auto& count : runs) EXPECT_EQ(count, 1);
  const auto failing = [](size_t i) {
    return i < 500 ? Status::OK() : Error(Code::kIo, "task ", i);
  };
  EXPECT_TRUE(Fails(ParallelFor(1000, 4, failing), Code::kIo, "task 500"));
  EXPECT_THROW(Ok(ParallelFor(9, 4, [](size_t) -> Status { throw std::bad_alloc(); })),
               std::bad_alloc);
}

TEST(TypeName, RoundTrips) {
  for (const char* name :
       {"bool", "uint64", "float16", "float", "decimal(38,10)", "decimal(60,0)", "decimal256(5,2)",
        "binary(16)", "timestamp", "timestamp_ntz(ns)", "timestamp(ms,Europe/Oslo)", "time(s)",
        "duration", "map<string,list<date>>", R"(struct<a b:int8,"x:""y":struct<c:null>>)"}) {
    EXPECT_EQ(TypeName(*Ok(ParseTypeName(name))), name);
  }
  EXPECT_TRUE(
      Ok(ParseTypeName(" TIMESTAMP "))->Equals(arrow::timestamp(arrow::TimeUnit::MICRO, "UTC")));
  EXPECT_TRUE(Ok(ParseTypeName("Decimal( 9 , 2 )"))->Equals(arrow::decimal128(9, 2)));
}

TEST(TypeName, RefusesMalformedNames) {
  EXPECT_TRUE(Fails(ParseTypeName("strng"), Code::kInvalidArgument, "did you mean 'string'"));
  for (const char* name : {"", "decimal", "decimal(5,6)", "list<int8", "int8>", "int8(1)",
                           "time(x)", "struct<a:int8,a:int8>", "struct<\"a:int8>"}) {
    EXPECT_TRUE(Fails(ParseTypeName(name), Code::kInvalidArgument)) << name;
  }
  std::string deep;
  for (int i = 0; i < 100'000; ++i) deep += "list<";
  EXPECT_TRUE(Fails(ParseTypeName(deep), Code::kLimitExceeded));
}

}  // namespace
}  // namespace scantoken::test
