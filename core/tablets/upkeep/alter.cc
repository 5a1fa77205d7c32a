#include "core/tablets/upkeep/alter.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/base/text.h"
#include "core/tablets/keys/exact_json.h"
#include "core/tablets/keys/spec.h"
#include "core/tablets/store/layout.h"
#include "core/tablets/upkeep/placement.h"
#include "core/tablets/upkeep/split.h"
#include "core/tablets/write/input.h"

namespace scantoken::tablets {
namespace {

/// The changes of one attempt, each applied to what those before it left.
class Alteration {
 public:
  /// `copies` gets the replicas that it adds.
  Alteration(const Context& context, Attempt& attempt, std::vector<Uri>* copies)
      : context_(context),
        attempt_(attempt),
        copies_(copies),
        draft_(attempt.draft),
        definition_(attempt.head->definition()),
        nodes_(attempt.head->nodes()) {}

  Status Apply(const Json& change) {
    struct Entry {
      std::string_view name;
      Status (Alteration::*apply)(const Json&, std::string_view);
    };
    static constexpr std::array<Entry, 8> kActions{{{"add-column", &Alteration::AddColumn},
                                                    {"drop-column", &Alteration::DropColumn},
                                                    {"rename-column", &Alteration::RenameColumn},
                                                    {"add-range", &Alteration::AddRange},
                                                    {"drop-range", &Alteration::DropRange},
                                                    {"split-tablet", &Alteration::Split},
                                                    {"add-node", &Alteration::AddNode},
                                                    {"remove-node", &Alteration::RemoveNode}}};
    if (!change.is_object()) return Error(Code::kInvalidArgument, "a change must be a JSON object");
    STK_ASSIGN(const std::string action, TextMember(change, "action", "a change"));
    std::vector<std::string> names;
    for (const Entry& entry : kActions) {
      names.emplace_back(entry.name);
      if (entry.name == action) return (this->*entry.apply)(change, entry.name);
    }
    return Error(Code::kInvalidArgument, "there is no action ", Quote(action),
                 Suggest(action, names));
  }

  Status Finish() {
    draft_.root().operation = "alter";
    if (!is_redefined_) return Status::OK();
    STK_TRY(definition_.Check());
    if (nodes_changed_) STK_TRY(MoveReplicas());
    return draft_.SetDefinition(definition_, nodes_);
  }

 private:
  Status CheckNameIsFree(std::string_view name) const {
    if (definition_.FindColumn(name) == nullptr) return Status::OK();
    return Error(Code::kAlreadyExists, "the table already has a column ", Quote(name));
  }

  Result<TableColumn*> NamedColumn(const Json& change, std::string_view where) {
    STK_ASSIGN(const std::string name, TextMember(change, "name", where));
    STK_ASSIGN(const TableColumn* column, ResolveTableColumn(definition_, name));
    is_redefined_ = true;
    return &definition_.columns[column - definition_.columns.data()];
  }

  static Result<const Json*> Member(const Json& change, std::string_view key,
                                    std::string_view where) {
    if (const Json* member = FindMember(change, key)) return member;
    return Error(Code::kInvalidArgument, where, " needs ", Quote(key));
  }

  Status AddColumn(const Json& change, std::string_view where) {
    Json fields = change;
    fields.erase("action");
    STK_ASSIGN(TableColumn column, ParseColumn(fields, where));
    STK_TRY(CheckNameIsFree(column.name));
    STK_TRY(kColumnLimit.Check(std::ssize(definition_.columns) + 1));
    if (!column.nullable) {
      return Error(Code::kInvalidArgument, "the new column ", Quote(column.name),
                   " must be nullable, since earlier rows have no value for it");
    }
    column.id = definition_.next_column_id++;
    definition_.columns.push_back(std::move(column));
    is_redefined_ = true;
    return Status::OK();
  }

  Status DropColumn(const Json& change, std::string_view where) {
    STK_TRY(CheckObject(change, {"action", "name"}, where));
    STK_ASSIGN(const TableColumn* column, NamedColumn(change, where));
    if (definition_.IsKeyColumn(column->id)) {
      return Error(Code::kInvalidArgument, "column ", Quote(column->name),
                   " is part of the primary key and cannot be dropped");
    }
    definition_.columns.erase(definition_.columns.begin() + (column - definition_.columns.data()));
    return Status::OK();
  }

  Status RenameColumn(const Json& change, std::string_view where) {
    STK_TRY(CheckObject(change, {"action", "name", "new_name"}, where));
    STK_ASSIGN(TableColumn * column, NamedColumn(change, where));
    STK_ASSIGN(std::string name, TextMember(change, "new_name", where));
    STK_TRY(CheckNameIsFree(name));
    column->name = std::move(name);
    return Status::OK();
  }

  Result<Range> NamedRange(const Json& change, std::string_view where) const {
    STK_TRY(CheckObject(change, {"action", "range"}, where));
    STK_ASSIGN(const Json* range, Member(change, "range", where));
    return ParseRange(*range, definition_, "range");
  }

  [[nodiscard]] std::string Text(const Range& range) const {
    return RangeToText(range.bounds, attempt_.head->partitioner().range_codec());
  }

  Status AddRange(const Json& change, std::string_view where) {
    STK_ASSIGN(const Range range, NamedRange(change, where));
    STK_ASSIGN(const std::vector<Range> others, draft_.Ranges(range.bounds));
    if (!others.empty()) {
      return Error(Code::kInvalidArgument, "the range ", Text(range), " overlaps the range ",
                   Text(others[0]));
    }
    return AddRanges({&range, 1}, Placement(nodes_, definition_.replicas), draft_);
  }

  Status DropRange(const Json& change, std::string_view where) {
    STK_ASSIGN(const Range named, NamedRange(change, where));
    STK_ASSIGN(const std::vector<Range> found, draft_.Ranges(named.bounds));
    if (found.size() != 1 || found[0].bounds != named.bounds) {
      const KeyCodec& codec = attempt_.head->partitioner().range_codec();
      return Error(Code::kNotFound, "the table has no range ", Text(named),
                   found.empty() ? ""
                                 : "; give a range's exact bounds, such as " +
                                       DumpJson(RangeToJson(found[0].bounds, codec)));
    }
    draft_.RemoveRange(found[0]);
    for (const Partition& partition : MakePartitions(found)) {
      STK_ASSIGN(auto tablets, draft_.Tablets({partition.StartKey(), partition.EndKey()}));
      for (Tablet& tablet : tablets) {
        draft_.RemoveTablet(tablet);
        draft_.AddChange({tablet.partition, tablet.nodes, {}, std::move(tablet.files)}, 0);
      }
    }
    return Status::OK();
  }

  Status Split(const Json& change, std::string_view where) {
    STK_TRY(CheckObject(change, {"action", "id", "at"}, where));
    STK_ASSIGN(const Json* member, Member(change, "id", where));
    const std::string id =
        member->is_string() ? member->get<std::string>() : NumberText(*member).value_or("");
    std::optional<std::string> at;
    if (const Json* values = FindMember(change, "at")) {
      STK_ASSIGN(at, ParseRangeKey(*values, definition_, "at"));
    }
    STK_ASSIGN(const std::vector<Tablet> tablets, draft_.Tablets());
    const auto parent = std::find_if(tablets.begin(), tablets.end(), [&](const Tablet& tablet) {
      return std::to_string(tablet.id) == id;
    });
    if (parent == tablets.end()) {
      return Error(Code::kNotFound, "the table has no tablet ", Quote(id),
                   "; describing the table lists the ids");
    }
    STK_TRY(kTabletLimit.Check(draft_.root().tablet_count + 1));
    STK_ASSIGN(auto children, SplitTablet(ShelfOf(*parent), *parent, std::move(at)));
    draft_.RemoveTablet(*parent);
    for (Tablet& child : children) {
      child.id = draft_.root().next_tablet_id++;
      draft_.AddTablet(std::move(child));
    }
    return Status::OK();
  }

  Status AddNode(const Json& change, std::string_view where) {
    STK_TRY(CheckObject(change, {"action", "node"}, where));
    STK_ASSIGN(const Json* member, Member(change, "node", where));
    STK_ASSIGN(Node node, ParseNode(*member, "node"));
    definition_.nodes.push_back(node);
    nodes_.push_back({std::move(node)});
    is_redefined_ = nodes_changed_ = true;
    return Status::OK();
  }

  Status RemoveNode(const Json& change, std::string_view where) {
    STK_TRY(CheckObject(change, {"action", "host"}, where));
    STK_ASSIGN(const std::string host, TextMember(change, "host", where));
    const auto entry = std::find_if(nodes_.begin(), nodes_.end(), [&](const NodeEntry& each) {
      return each.removed_in == 0 && each.node.host == host;
    });
    if (entry == nodes_.end()) return Error(Code::kNotFound, "the table has no node ", Quote(host));
    entry->removed_in = draft_.root().version;
    definition_.nodes.erase(std::find_if(definition_.nodes.begin(), definition_.nodes.end(),
                                         [&](const Node& node) { return node.host == host; }));
    is_redefined_ = nodes_changed_ = true;
    if (definition_.nodes.size() >= definition_.replicas) return Status::OK();
    return Error(Code::kInvalidArgument, "without ", Quote(host), " there are ",
                 definition_.nodes.size(), " nodes for ", definition_.replicas,
                 " replicas; add another node first");
  }

  [[nodiscard]] Shelf ShelfOf(const Tablet& tablet) const {
    return {context_, attempt_.head, attempt_.workspace, tablet.nodes};
  }

  /// Comes last, so that until now all files lie on nodes that the head knows.
  Status MoveReplicas() {
    const Snapshot& head = *attempt_.head;
    STK_TRY(MakeNodeFolders(context_, head.table(), head.table_id(), nodes_,
                            static_cast<uint32_t>(head.nodes().size())));
    const Placement placement(nodes_, definition_.replicas);
    STK_ASSIGN(std::vector<Tablet> tablets, draft_.Tablets());
    for (Tablet& tablet : tablets) {
      NodeList nodes = placement.Fill(tablet.nodes, tablet.id);
      if (nodes == tablet.nodes) continue;
      if (!tablet.files.empty()) {
        STK_TRY(CheckMounted(context_, head,
                             LocateReplicas(head.table(), head.table_id(), nodes_, nodes)));
      }
      for (const uint32_t node : nodes) {
        if (std::count(tablet.nodes.begin(), tablet.nodes.end(), node) > 0) continue;
        const Uri folder = LocateReplicas(head.table(), head.table_id(), nodes_, {node})[0].folder;
        for (const DataFile& file : tablet.files) {
          STK_ASSIGN(const bool is_there, Exists(context_, folder.Child(file.name)));
          if (!is_there) copies_->push_back(folder.Child(file.name));
          STK_TRY(ShelfOf(tablet).Copy(file, folder));
        }
      }
      draft_.RemoveTablet(tablet);
      tablet.nodes = std::move(nodes);
      draft_.AddTablet(std::move(tablet));
    }
    return Status::OK();
  }

  const Context& context_;
  Attempt& attempt_;
  std::vector<Uri>* copies_;
  Draft& draft_;
  Definition definition_;
  std::vector<NodeEntry> nodes_;
  bool is_redefined_ = false;
  bool nodes_changed_ = false;
};

bool ChangesNodes(const Json& change) {
  const Json* action = change.is_object() ? FindMember(change, "action") : nullptr;
  return action != nullptr && (*action == "add-node" || *action == "remove-node");
}

}  // namespace

Result<CommitResult> AlterTable(const Context& context, const TableRef& table,
                                std::string_view changes) {
  STK_ASSIGN(Json list, ParseExactJson(changes, "the changes"));
  if (!list.is_array()) list = Json::array({std::move(list)});
  if (list.empty()) return Error(Code::kInvalidArgument, "the list of changes is empty");
  // A new replica has its file's name, so nothing else would keep a sweep from it.
  std::unique_ptr<FileLock> upkeep;
  if (std::any_of(list.begin(), list.end(), ChangesNodes)) {
    STK_ASSIGN(upkeep, LockUpkeep(context, table.uri));
  }
  std::vector<Uri> copies;
  Result<CommitResult> result = Transact(context, table, [&](Attempt& attempt) {
    Alteration alteration(context, attempt, &copies);
    for (size_t i = 0; i < list.size(); ++i) {
      STK_TRY(context.cancel.Check());
      STK_TRY(Annotate(alteration.Apply(list[i]),
                       list.size() > 1 ? "change " + std::to_string(i + 1) : ""));
    }
    return alteration.Finish();
  });
  // No sweep would find those on a node that the table never got.
  if (!result.ok() && CodeOf(result.status()) != Code::kOutcomeUnknown) {
    for (const Uri& copy : copies) (void)context.fs().Remove(copy);
  }
  return result;
}

}  // namespace scantoken::tablets
