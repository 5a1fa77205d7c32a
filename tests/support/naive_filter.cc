#include "tests/support/naive_filter.h"

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>

#include <functional>
#include <map>

#include "core/base/text.h"
#include "tests/support/check.h"
#include "tests/support/naive_value.h"

namespace scantoken::test {
namespace {

using arrow::Type;
using Path = std::vector<std::string>;
using ScalarPtr = std::shared_ptr<arrow::Scalar>;

/// In this order, AND is the least of its terms and OR the greatest.
enum Truth : uint8_t { kFalse, kUnknown, kTrue };
using Test = std::function<Truth(const NaiveValue&)>;

Truth Known(bool holds) { return holds ? kTrue : kFalse; }
Truth Negate(Truth truth) { return static_cast<Truth>(kTrue - truth); }

}  // namespace

struct NaiveFilter::Node {
  std::string text;
  bool negated = false;
  Path path;
  Test test;
  bool is_and = false;
  std::vector<Node> children;
};

namespace {

using Node = NaiveFilter::Node;

ScalarPtr CellOf(const arrow::RecordBatch& batch, const Path& path, int64_t row) {
  ScalarPtr cell = Ok(batch.GetColumnByName(path.front())->GetScalar(row));
  for (size_t i = 1; i < path.size() && cell->is_valid; ++i) {
    const int field = static_cast<const arrow::StructType&>(*cell->type).GetFieldIndex(path[i]);
    cell = ScalarPtr(static_cast<const arrow::StructScalar&>(*cell).value.at(field));
  }
  if (cell->type->id() != Type::DICTIONARY) return cell;
  return Ok(static_cast<const arrow::DictionaryScalar&>(*cell).GetEncodedValue());
}

std::vector<std::string> Characters(const std::string& text, bool is_text) {
  std::vector<std::string> characters;
  for (const char byte : text) {
    if (!is_text || (byte & 0xc0) != 0x80 || characters.empty()) characters.emplace_back();
    characters.back() += byte;
  }
  return characters;
}

Truth Holds(const NaiveValue& cell, std::string_view symbol, const NaiveValue& constant) {
  if (cell.is_null || constant.is_null) {
    return symbol == "<=>" ? Known(cell.is_null && constant.is_null) : kUnknown;
  }
  const int order = Compare(cell, constant);
  if (symbol == "<=>") return Known(order == 0);
  if (symbol == "!=") return Known(order != 0);
  return Known(symbol.find(order < 0 ? '<' : order > 0 ? '>' : '=') != std::string_view::npos);
}

class Generator {
 public:
  Generator(Random& random, const arrow::RecordBatch& sample) : random_(random), sample_(sample) {}

  Node MakeTree(int depth) {
    if (depth == 0 || random_.OneIn(4)) return MakeTest();
    Node node{.negated = random_.OneIn(4), .is_and = random_.OneIn(2)};
    std::vector<std::string> texts;
    for (int64_t count = 1 + random_.Below(3); count > 0; --count) {
      node.children.push_back(MakeTree(depth - 1));
      texts.push_back(node.children.back().text);
    }
    node.text = (node.negated ? "NOT (" : "(") + Join(texts, node.is_and ? " AND " : " OR ") + ")";
    return node;
  }

 private:
  Node MakeTest() {
    // Staying with the last column gives tests that can merge.
    if (path_.empty() || !random_.OneIn(3)) ChooseColumn();
    Node node{.negated = random_.OneIn(3), .path = path_};
    const Type::type id = type_->id();
    const int64_t choice = arrow::is_nested(id) || id == Type::NA ? 0 : random_.Below(14);
    if (choice == 0) {
      node.text = name_ + (node.negated ? " IS NOT NULL" : " IS NULL");
      node.test = [](const NaiveValue& cell) { return Known(cell.is_null); };
    } else if (choice < 4) {
      MakeIn(&node);
    } else if (choice < 6) {
      MakeBetween(&node);
    } else if (choice < 10 && (arrow::is_binary_like(id) || id == Type::FIXED_SIZE_BINARY)) {
      MakeLike(&node);
    } else {
      MakeComparison(&node);
    }
    return node;
  }

  void ChooseColumn() {
    path_.clear();
    std::vector<std::string> quoted;
    do {
      const auto field = random_.Pick(path_.empty() ? sample_.schema()->fields() : type_->fields());
      type_ = field->type();
      path_.push_back(field->name());
      quoted.push_back('"' + Join(Split(field->name(), '"'), "\"\"") + '"');
    } while (type_->id() == Type::STRUCT && type_->num_fields() > 0 && !random_.OneIn(5));
    name_ = Join(quoted, ".");
  }

  ScalarPtr Sample() {
    if (sample_.num_rows() > 0 && !random_.OneIn(6)) {
      ScalarPtr cell = CellOf(sample_, path_, random_.Below(sample_.num_rows()));
      if (cell->is_valid) return cell;
    }
    return Ok(RandomArray(random_, type_, 1, false)->GetScalar(0));
  }

  NaiveLiteral Literal(int64_t odds_of_null = 25) {
    if (random_.OneIn(odds_of_null)) return {"NULL", {.is_null = true}};
    return LiteralNear(random_, *Sample());
  }

  void MakeComparison(Node* node) {
    const std::pair<std::string, std::string> symbols[] = {
        {"=", "="}, {"=", "="},   {"!=", "<>"}, {"<", ">"},
        {">", "<"}, {"<=", ">="}, {">=", "<="}, {"<=>", "<=>"}};
    const auto symbol = random_.Pick(symbols);
    const NaiveLiteral literal = Literal();
    node->text = node->negated ? "NOT " : "";
    node->text += random_.OneIn(6) ? literal.text + " " + symbol.second + " " + name_
                                   : name_ + " " + symbol.first + " " + literal.text;
    node->test = [=](const NaiveValue& cell) { return Holds(cell, symbol.first, literal.value); };
  }

  void MakeIn(Node* node) {
    std::vector<std::string> texts;
    std::vector<NaiveValue> values;
    const int64_t count = 1 + random_.Below(random_.OneIn(3) ? 40 : 4);
    for (int64_t i = 0; i < count; ++i) {
      const NaiveLiteral literal = Literal(10 * count);
      texts.push_back(literal.text);
      values.push_back(literal.value);
    }
    node->text = name_ + (node->negated ? " NOT IN (" : " IN (") + Join(texts, ", ") + ")";
    node->test = [values](const NaiveValue& cell) {
      Truth truth = kFalse;
      for (const NaiveValue& value : values) truth = std::max(truth, Holds(cell, "=", value));
      return truth;
    };
  }

  void MakeBetween(Node* node) {
    NaiveLiteral low = Literal();
    NaiveLiteral high = Literal();
    if (Compare(low.value, high.value) > 0 && !random_.OneIn(5)) std::swap(low, high);
    node->text =
        name_ + (node->negated ? " NOT BETWEEN " : " BETWEEN ") + low.text + " AND " + high.text;
    node->test = [=](const NaiveValue& cell) {
      return std::min(Holds(cell, ">=", low.value), Holds(cell, "<=", high.value));
    };
  }

  void MakeLike(Node* node) {
    const bool is_text = type_->id() == Type::STRING;
    std::vector<std::string> characters = Characters(NaiveValueOf(*Sample()).key, is_text);
    const bool is_prefix = random_.OneIn(2);
    if (is_prefix) characters.resize(random_.Below(std::ssize(characters) + 1));
    std::string pattern = random_.OneIn(4) ? "%" : "";
    const int64_t odds = 6 + std::ssize(characters);
    for (const std::string& character : characters) {
      const int64_t choice = random_.Below(odds);
      const bool is_special = character.find_first_of("%_\\") == 0;
      pattern += choice == 0 ? "%" : choice == 1 ? "_" : (is_special ? "\\" : "") + character;
    }
    if (is_prefix) pattern += '%';
    node->text = name_ + (node->negated ? " NOT LIKE " : " LIKE ") +
                 StringLiteral(random_, pattern, IsUtf8(pattern)).text;
    node->test = [=](const NaiveValue& cell) {
      return cell.is_null ? kUnknown : Known(NaiveLike(cell.key, pattern, is_text));
    };
  }

  Random& random_;
  const arrow::RecordBatch& sample_;
  Path path_;
  TypePtr type_;
  std::string name_;
};

/// One row, whose cells are read when they are first needed.
class Row {
 public:
  Row(const arrow::RecordBatch& batch, int64_t row) : batch_(batch), row_(row) {}

  Truth Evaluate(const Node& node) {
    Truth truth = node.test ? node.test(Cell(node.path)) : Known(node.is_and);
    for (const Node& child : node.children) {
      truth = node.is_and ? std::min(truth, Evaluate(child)) : std::max(truth, Evaluate(child));
    }
    return node.negated ? Negate(truth) : truth;
  }

 private:
  const NaiveValue& Cell(const Path& path) {
    const auto [entry, is_new] = cells_.try_emplace(path);
    if (is_new) entry->second = NaiveValueOf(*CellOf(batch_, path, row_));
    return entry->second;
  }

  const arrow::RecordBatch& batch_;
  int64_t row_;
  std::map<Path, NaiveValue> cells_;
};

}  // namespace

bool NaiveLike(const std::string& value, const std::string& pattern, bool is_text) {
  const std::vector<std::string> characters = Characters(value, is_text);
  const std::vector<std::string> symbols = Characters(pattern, is_text);
  // Whether the symbols so far match the first i characters.
  std::string matches = "y" + std::string(characters.size(), 'n');
  for (size_t at = 0; at < symbols.size() && matches.find('y') != std::string::npos; ++at) {
    const bool any_run = symbols[at] == "%";
    const bool any_one = symbols[at] == "_";
    if (symbols[at] == "\\") ++at;
    std::string next(matches.size(), 'n');
    for (size_t i = matches.find('y'); i != std::string::npos; i = matches.find('y', i + 1)) {
      if (any_run) {
        next.replace(i, std::string::npos, next.size() - i, 'y');
        break;
      }
      if (i < characters.size() && (any_one || characters[i] == symbols[at])) next[i + 1] = 'y';
    }
    matches = next;
  }
  return matches.back() == 'y';
}

NaiveFilter NaiveFilter::Make(Random& random, const arrow::RecordBatch& sample, int depth) {
  NaiveFilter filter;
  filter.root_ = std::make_shared<Node>(Generator(random, sample).MakeTree(depth));
  return filter;
}

const std::string& NaiveFilter::text() const { return root_->text; }

std::vector<uint32_t> NaiveFilter::Select(const arrow::RecordBatch& batch) const {
  std::vector<uint32_t> rows;
  for (uint32_t row = 0; row < batch.num_rows(); ++row) {
    if (Row(batch, row).Evaluate(*root_) == kTrue) rows.push_back(row);
  }
  return rows;
}

BatchPtr NaiveFilter::Apply(const BatchPtr& batch) const {
  std::vector<BatchPtr> rows = {batch->Slice(0, 0)};
  for (const uint32_t row : Select(*batch)) rows.push_back(batch->Slice(row, 1));
  return Ok(arrow::ConcatenateRecordBatches(rows));
}

}  // namespace scantoken::test
