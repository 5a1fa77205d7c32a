#include "core/files/partitions.h"

#include <arrow/type.h>

#include <algorithm>
#include <utility>

#include "core/base/text.h"
#include "core/filter/prune.h"

namespace scantoken::files {
namespace {

std::vector<std::string> TextsOf(const std::vector<const Folder*>& folders,
                                 const std::string& name) {
  std::set<std::string> texts;
  for (const Folder* folder : folders) {
    const FolderKey* key = folder->FindKey(name);
    if (key != nullptr && key->text) texts.insert(*key->text);
  }
  return {texts.begin(), texts.end()};
}

TypePtr InferType(const std::vector<std::string>& texts) {
  if (texts.empty()) return arrow::utf8();
  for (const TypePtr& type : {arrow::int64(), arrow::date32()}) {
    const auto round_trips = [&](const std::string& text) {
      const auto value = ParseValue(text, *type);
      return value.ok() && ValueText(*value, *type) == text;
    };
    if (std::all_of(texts.begin(), texts.end(), round_trips)) return type;
  }
  return std::all_of(texts.begin(), texts.end(), IsUtf8) ? arrow::utf8() : arrow::binary();
}

Result<Value> ParseKeyText(const std::string& text, const arrow::DataType& type) {
  if (type.id() == arrow::Type::BINARY) return Value(text);
  if (type.id() == arrow::Type::STRING && !IsUtf8(text)) {
    return Error(Code::kInvalidArgument, Quote(text), " is not UTF-8");
  }
  if (!IsOrdered(type)) {
    return Error(Code::kInvalidArgument, "a folder's name cannot hold a ", TypeName(type));
  }
  return ParseValue(text, type);
}

Status CheckKeyNames(const DataFile& file) {
  for (const FolderKey& key : file.folder->keys) {
    const bool is_repeat = file.folder->FindKey(key.name) != &key;
    if (is_repeat || !IsUtf8(key.name) || key.name.find('\0') != std::string::npos) {
      return Error(Code::kInvalidArgument, "the partition key ", Quote(key.name), " above ",
                   file.Display(), is_repeat ? " appears twice" : " is not valid text",
                   "; rename the folder");
    }
  }
  return Status::OK();
}

Status CheckLayout(const Partitioning& partitioning, const std::vector<DataFile>& files) {
  const Folder* checked = nullptr;
  for (const DataFile& file : files) {
    if (std::exchange(checked, file.folder.get()) == file.folder.get()) continue;
    STK_TRY(CheckKeyNames(file));
    if (!partitioning.HasKeysOf(*file.folder)) {
      return Error(Code::kInvalidArgument, "the partition folders conflict: ", files[0].Display(),
                   " has ", KeysText(KeyNames(*files[0].folder)), ", but ", file.Display(), " has ",
                   KeysText(KeyNames(*file.folder)), "; move one, or open them as separate tables");
    }
    STK_TRY(partitioning.ValuesOf(*file.folder));
  }
  return Status::OK();
}

Result<arrow::FieldVector> TypeKeys(const std::vector<DataFile>& files,
                                    const arrow::FieldVector& declared, const SchemaPtr& schema) {
  const std::vector<std::string> names = KeyNames(*files[0].folder);
  std::map<std::string, TypePtr> types;
  for (const auto& field : declared) {
    if (files[0].folder->FindKey(field->name()) == nullptr) {
      return Error(Code::kInvalidArgument, "partition_type names ", Quote(field->name()),
                   ", which is not a partition key of ", files[0].Display(),
                   Suggest(field->name(), names));
    }
    types[field->name()] = field->type();
  }
  const std::vector<const Folder*> folders = FoldersOf(files);
  arrow::FieldVector columns;
  for (const std::string& name : names) {
    TypePtr type = types[name];
    if (const auto given = schema && !type ? schema->GetFieldByName(name) : nullptr) {
      type = given->type();
    }
    columns.push_back(arrow::field(name, type ? type : InferType(TextsOf(folders, name))));
  }
  return columns;
}

}  // namespace

Result<Partitioning> Partitioning::Infer(const std::vector<DataFile>& files,
                                         const arrow::FieldVector& declared,
                                         const SchemaPtr& schema) {
  Partitioning partitioning{.columns = declared};
  if (!files.empty()) {
    STK_ASSIGN(partitioning.columns, TypeKeys(files, declared, schema));
  }
  STK_TRY(CheckLayout(partitioning, files));
  for (const auto& column : partitioning.columns) {
    if (column->type()->id() == arrow::Type::STRING) partitioning.numeric.insert(column->name());
  }
  partitioning.KeepNumeric(FoldersOf(files));
  return partitioning;
}

const arrow::Field* Partitioning::Find(const std::string& name) const {
  for (const auto& column : columns) {
    if (column->name() == name) return column.get();
  }
  return nullptr;
}

bool Partitioning::HasKeysOf(const Folder& folder) const {
  return folder.keys.size() == columns.size() &&
         std::all_of(columns.begin(), columns.end(),
                     [&](const auto& column) { return folder.FindKey(column->name()) != nullptr; });
}

Result<Constants> Partitioning::ValuesOf(const Folder& folder) const {
  Constants constants;
  for (const FolderKey& key : folder.keys) {
    const arrow::Field* column = Find(key.name);
    if (column == nullptr) continue;
    std::optional<Value>& constant = constants[key.name];
    if (!key.text) continue;
    Result<Value> value = ParseKeyText(*key.text, *column->type());
    if (!value.ok()) {
      return Error(Code::kInvalidArgument, "the folder ", Printable(folder.uri().Display()),
                   " does not fit the partition column ", Quote(key.name), " of type ",
                   TypeName(*column->type()), ": ", value.status().message());
    }
    constant = *std::move(value);
  }
  return constants;
}

KnownTextValues Partitioning::KnownValues(const std::vector<const Folder*>& folders) const {
  KnownTextValues known;
  for (const std::string& name : numeric) known[name] = TextsOf(folders, name);
  return known;
}

void Partitioning::KeepNumeric(const std::vector<const Folder*>& folders) {
  std::erase_if(numeric, [&](const std::string& name) {
    const std::vector<std::string> texts = TextsOf(folders, name);
    return std::any_of(texts.begin(), texts.end(),
                       [](const std::string& text) { return !Literal::ParseNumber(text).ok(); });
  });
}

Result<bool> Partitioning::MayMatch(const Folder& folder, const Filter& filter) const {
  STK_ASSIGN(const Constants constants, ValuesOf(folder));
  const auto bounds_of = [&](const Column& column) {
    const auto found = constants.find(column.path.front());
    return found == constants.end() ? Bounds() : Bounds::Constant(found->second);
  };
  return Judge(filter, bounds_of) != Verdict::kNone;
}

std::vector<const Folder*> FoldersOf(const std::vector<DataFile>& files) {
  std::vector<const Folder*> folders;
  for (const DataFile& file : files) {
    if (folders.empty() || folders.back() != file.folder.get()) {
      folders.push_back(file.folder.get());
    }
  }
  return folders;
}

std::string KeysText(const std::vector<std::string>& names) {
  if (names.empty()) return "no partition keys";
  return "the partition keys (" + Printable(Join(names, ", ")) + ")";
}

std::vector<std::string> KeyNames(const Folder& folder) {
  std::vector<std::string> names;
  for (const FolderKey& key : folder.keys) names.push_back(key.name);
  return names;
}

}  // namespace scantoken::files
