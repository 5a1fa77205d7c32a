#include "tests/support/memory_disk.h"

#include <algorithm>
#include <utility>

namespace scantoken::test {
namespace {

int64_t NowNs() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

Status Absent(const Uri& uri) { return Error(Code::kNotFound, "there is no ", uri.Display()); }

class Input final : public InputFile {
 public:
  Input(Uri uri, FileInfo info, std::string bytes)
      : uri_(std::move(uri)), info_(std::move(info)), bytes_(std::move(bytes)) {}

  const Uri& uri() const override { return uri_; }
  const FileInfo& info() const override { return info_; }
  bool is_remote() const override { return false; }
  Status CheckUnchanged() const override { return Status::OK(); }
  Status ReadAt(int64_t offset, std::span<uint8_t> out) const override {
    STK_TRY(CheckRange({offset, std::ssize(out)}));
    bytes_.copy(reinterpret_cast<char*>(out.data()), out.size(), offset);
    return Status::OK();
  }

 private:
  Uri uri_;
  FileInfo info_;
  std::string bytes_;
};

}  // namespace

class MemoryDisk::Output final : public OutputFile {
 public:
  Output(MemoryDisk* disk, size_t node) : disk_(disk), node_(node) {}

  Status Append(std::string_view bytes) override {
    node().bytes += bytes;
    node().modified_ns = NowNs();
    return Status::OK();
  }
  Status Sync() override {
    node().synced_size = node().bytes.size();
    return Status::OK();
  }
  Status Close() override { return Status::OK(); }

 private:
  Node& node() { return disk_->nodes_[node_]; }

  MemoryDisk* disk_;
  size_t node_;
};

void MemoryDisk::Apply(const Names& change, Names* names) {
  for (const auto& [name, node] : change) {
    (*names)[name] = node;
    if (node == kNoNode) names->erase(name);
  }
}

MemoryDisk MemoryDisk::Without(size_t first, size_t end, bool keeps_sizes) const {
  MemoryDisk disk = *this;
  for (Node& node : disk.nodes_) {
    const size_t size = node.bytes.size();
    node.bytes.resize(node.synced_size);
    if (keeps_sizes) node.bytes.resize(size);
    if (node.is_directory) node.names = node.synced_names;
  }
  for (size_t i = 0; i < unsynced_.size(); ++i) {
    if (i < first || i >= end) Apply(unsynced_[i].names, &disk.nodes_[unsynced_[i].folder].names);
  }
  disk.SyncAll();
  return disk;
}

MemoryDisk MemoryDisk::AfterPowerCut() const { return Without(0, unsynced_.size(), false); }

std::vector<MemoryDisk> MemoryDisk::AfterEachPowerCut() const {
  std::vector<MemoryDisk> disks;
  disks.push_back(AfterPowerCut());
  disks.push_back(Without(0, 0, true));
  for (size_t i = 0; i < unsynced_.size(); ++i) {
    // Losing a change that a later one overrides leaves no trace.
    const Change& lost = unsynced_[i];
    const auto overrides = [&](const Change& later) {
      return later.folder == lost.folder && lost.names.size() == 1 &&
             later.names.contains(lost.names.begin()->first);
    };
    if (std::none_of(unsynced_.begin() + static_cast<ptrdiff_t>(i) + 1, unsynced_.end(),
                     overrides)) {
      disks.push_back(Without(i, i + 1, false));
    }
  }
  return disks;
}

void MemoryDisk::SyncAll() {
  for (Node& node : nodes_) {
    node.synced_size = node.bytes.size();
    if (node.is_directory) node.synced_names = node.names;
  }
  unsynced_.clear();
}

void MemoryDisk::Age(std::chrono::nanoseconds time) {
  for (Node& node : nodes_) node.modified_ns -= time.count();
}

std::map<std::string, int64_t> MemoryDisk::Files() const {
  std::map<std::string, int64_t> files;
  for (std::vector<std::pair<std::string, size_t>> left{{"", 0}}; !left.empty();) {
    const auto [path, node] = left.back();
    left.pop_back();
    if (!nodes_[node].is_directory) files[path] = std::ssize(nodes_[node].bytes);
    for (const auto& [name, child] : nodes_[node].names) {
      left.emplace_back((path + "/").append(name), child);
    }
  }
  return files;
}

Result<size_t> MemoryDisk::Find(const Uri& uri) const {
  size_t node = 0;
  for (std::string_view rest = uri.path(); rest.size() > 1;) {
    const std::string_view name = rest.substr(1, rest.find('/', 1) - 1);
    const auto found = nodes_[node].names.find(name);
    if (found == nodes_[node].names.end()) return Absent(uri);
    node = found->second;
    rest.remove_prefix(name.size() + 1);
  }
  return node;
}

Result<size_t> MemoryDisk::FindPlace(const Uri& uri) const {
  STK_ASSIGN(const size_t folder, Find(uri.Parent()));
  if (!nodes_[folder].is_directory) return Absent(uri.Parent());
  if (!nodes_[folder].names.contains(uri.name())) return folder;
  return Error(Code::kAlreadyExists, uri.Display(), " exists");
}

Status MemoryDisk::Record(Change change) {
  Apply(change.names, &nodes_[change.folder].names);
  unsynced_.push_back(std::move(change));
  return Status::OK();
}

Result<size_t> MemoryDisk::Add(const Uri& uri, bool is_directory) {
  STK_ASSIGN(const size_t folder, FindPlace(uri));
  const size_t node = nodes_.size();
  nodes_.push_back({is_directory, NowNs()});
  STK_TRY(Record({folder, {{std::string(uri.name()), node}}}));
  return node;
}

FileInfo MemoryDisk::InfoOf(size_t node, std::string name) const {
  return {.name = std::move(name),
          .is_directory = nodes_[node].is_directory,
          .size = std::ssize(nodes_[node].bytes),
          .modified_ns = nodes_[node].modified_ns,
          .device = 1,
          .inode = node + 1};
}

Result<FileInfo> MemoryDisk::Stat(const Uri& uri) {
  STK_ASSIGN(const size_t node, Find(uri));
  return InfoOf(node);
}

Result<std::vector<FileInfo>> MemoryDisk::List(const Uri& directory) {
  STK_ASSIGN(const size_t folder, Find(directory));
  std::vector<FileInfo> entries;
  for (const auto& [name, node] : nodes_[folder].names) entries.push_back(InfoOf(node, name));
  return entries;
}

Result<std::shared_ptr<InputFile>> MemoryDisk::Open(const Uri& uri) {
  STK_ASSIGN(const size_t node, Find(uri));
  return std::make_shared<Input>(uri, InfoOf(node), nodes_[node].bytes);
}

Result<std::unique_ptr<OutputFile>> MemoryDisk::Create(const Uri& uri) {
  STK_ASSIGN(const size_t node, Add(uri, false));
  return std::make_unique<Output>(this, node);
}

Status MemoryDisk::Link(const Uri& from, const Uri& to) {
  STK_ASSIGN(const size_t node, Find(from));
  STK_ASSIGN(const size_t folder, FindPlace(to));
  return Record({folder, {{std::string(to.name()), node}}});
}

Status MemoryDisk::Rename(const Uri& from, const Uri& to) {
  if (from.Parent() != to.Parent()) return Error(Code::kUnsupported, "a rename between folders");
  STK_ASSIGN(const size_t node, Find(from));
  return Record(
      {*Find(to.Parent()), {{std::string(from.name()), kNoNode}, {std::string(to.name()), node}}});
}

Status MemoryDisk::Remove(const Uri& uri) {
  STK_ASSIGN(const size_t node, Find(uri));
  if (!nodes_[node].names.empty())
    return Error(Code::kAlreadyExists, uri.Display(), " has entries");
  return Record({*Find(uri.Parent()), {{std::string(uri.name()), kNoNode}}});
}

Status MemoryDisk::MakeDirectory(const Uri& uri) { return Add(uri, true).status(); }

Status MemoryDisk::SyncDirectory(const Uri& uri) {
  STK_ASSIGN(const size_t folder, Find(uri));
  nodes_[folder].synced_names = nodes_[folder].names;
  std::erase_if(unsynced_, [&](const Change& change) { return change.folder == folder; });
  return Status::OK();
}

Result<std::unique_ptr<FileLock>> MemoryDisk::Lock(const Uri& uri, bool /*exclusive*/,
                                                   const Cancel& /*cancel*/) {
  if (!Find(uri).ok()) STK_TRY(Add(uri, false));
  return std::make_unique<FileLock>();
}

}  // namespace scantoken::test
