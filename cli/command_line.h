#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "cli/settings.h"

namespace scantoken::cli {

/// `--split-size SIZE` is {"split_size", "SIZE", ...}. Without a value's name it is a switch.
struct Flag {
  const char* key;
  const char* value;
  const char* help;
};

struct FlagGroup {
  const char* title;
  std::vector<Flag> flags;
};

struct Operand {
  enum Count { kOne, kOptional, kMany };
  const char* name;
  Count count;
  const char* help;
};

struct Command {
  const char* name;
  void (*run)(Request&);
  const char* summary;
  std::vector<Operand> operands;
  std::vector<FlagGroup> groups;
  const char* examples;
};

/// Every command, as --help shows it.
const std::vector<Command>& Commands();
/// The flags that every command takes, besides `-o`.
const FlagGroup& CommonFlags();

struct Invocation {
  const Command* command;
  Request request;

  void Run();
};

/// Gives nothing if it has answered --help or --version. Throws UsageError.
std::optional<Invocation> ParseCommandLine(int count, const char* const* words);

}  // namespace scantoken::cli
