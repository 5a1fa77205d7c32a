#include "core/source/conform.h"

#include <arrow/array/array_base.h>
#include <arrow/json/from_string.h>
#include <arrow/type.h>

#include <array>

#include "tests/support/check.h"
#include "tests/support/fixtures.h"

namespace scantoken::test {
namespace {

Result<ArrayPtr> To(std::string_view type, const ArrayPtr& array) {
  return Conform(array, Ok(ParseTypeName(type)), arrow::default_memory_pool());
}

void ExpectConforms(const ArrayPtr& array, std::string_view type, std::string_view json) {
  const ArrayPtr actual = Ok(To(type, array));
  Ok(actual->ValidateFull());
  EXPECT_TRUE(actual->Equals(MakeArray(type, json))) << actual->ToString();
}

ArrayPtr FromJson(const TypePtr& type, std::string_view json) {
  return Ok(arrow::json::ArrayFromJSONString(type, json));
}

TEST(Conform, MatchesStructFieldsByNameAtEveryDepth) {
  const ArrayPtr lists =
      MakeArray("list<struct<a:int8,b:string>>", R"([[[1, "x"]], null, [null, [2, "y"]]])");
  ExpectConforms(lists, "list<struct<c:bool,a:int64>>", "[[[null, 1]], null, [null, [null, 2]]]");
  const ArrayPtr maps = MakeArray("map<int8,struct<a:int8>>", "[[[1, [2]]], [], [[3, null]]]");
  ExpectConforms(maps->Slice(1), "map<int32,struct<b:date,a:int16>>", "[[], [[3, null]]]");
}

TEST(Conform, IgnoresValuesOutsideASlice) {
  const ArrayPtr lists = MakeArray("list<int32>", "[[1000], [1], [2000]]");
  ExpectConforms(lists->Slice(1, 1), "list<int8>", "[[1]]");
  ExpectConforms(lists->Slice(1)->Slice(0, 1), "list<int8>", "[[1]]");
}

TEST(Conform, RefusesToChangeAValue) {
  const std::vector<std::array<const char*, 3>> cases = {
      {"int32", "[128]", "int8"},
      {"int64", "[-1]", "uint64"},
      {"int64", "[9007199254740993]", "double"},
      {"double", "[0.1]", "float"},
      {"double", "[1.5]", "int32"},
      {"double", "[1.005]", "decimal(9,2)"},
      {"decimal(9,3)", R"(["1.005"])", "decimal(9,2)"},
      {"int64", "[1000]", "decimal(5,3)"},
      {"int8", "[2]", "bool"},
      {"timestamp(ns)", "[1]", "timestamp"},
      {"timestamp_ntz(s)", "[1]", "date"},
      {"timestamp(s)", "[99999999999]", "timestamp(ns)"},
      {"list<int8>", "[[1]]", "int8"}};
  for (const auto& [from, json, to] : cases) {
    EXPECT_TRUE(Fails(To(to, MakeArray(from, json)), Code::kInvalidArgument)) << from << " " << to;
  }
  ExpectConforms(MakeArray("int64", "[99, null]"), "decimal(5,3)", R"(["99.000", null])");
  ExpectConforms(MakeArray("double", "[0.5]"), "float", "[0.5]");
}

TEST(Conform, ReachesThePlainFormOfEveryVariant) {
  const std::vector<std::pair<ArrayPtr, const char*>> lists = {
      {FromJson(arrow::large_list(arrow::large_utf8()), R"([["a"], null])"), "large"},
      {FromJson(arrow::fixed_size_list(arrow::utf8_view(), 1), R"([["a"], null])"), "fixed"},
      {FromJson(arrow::list_view(arrow::utf8()), R"([["a"], null])"), "view"},
      {FromJson(arrow::list(arrow::dictionary(arrow::int8(), arrow::utf8())), R"([["a"], null])"),
       "coded"}};
  for (const auto& [array, variant] : lists) {
    SCOPED_TRACE(variant);
    EXPECT_EQ(TypeName(*Ok(PlainType(array->type()))), "list<string>");
    ExpectConforms(array, "list<string>", R"([["a"], null])");
  }
}

TEST(TakeRows, TakesViews) {
  const ArrayPtr views =
      FromJson(arrow::utf8_view(), R"(["x", "a", null, "longer than twelve bytes"])");
  const std::array<uint32_t, 3> rows = {2, 1, 0};
  ExpectConforms(Ok(TakeRows(views->Slice(1), rows, arrow::default_memory_pool())), "string",
                 R"(["longer than twelve bytes", null, "a"])");
}

}  // namespace
}  // namespace scantoken::test
