#include "cli/command_line.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "cli/destination.h"
#include "cli/failure.h"
#include "cli/text.h"

namespace scantoken::cli {
namespace {

constexpr const char* kAbout =
    "Plans a table scan into tokens, and turns tokens into rows in any process.\n";
constexpr const char* kExamples = R"(Examples:
  scantoken scan sales/ --where "total > 100" --limit 10
  scantoken plan sales/ --columns id,total > tokens
  head -1 tokens | ssh worker scantoken read --output csv

`scantoken COMMAND --help` tells more.)";

/// Shows each value by its name alone.
class HelpFormatter : public CLI::Formatter {
 public:
  HelpFormatter() {
    column_width(30);
    label("SUBCOMMAND", "COMMAND");
    label("Positionals", "Operands");
  }
  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_type_name().empty() ? "" : " " + option->get_type_name();
  }
};

CLI::Option* AddValues(CLI::App& app, const std::string& name, const char* help,
                       const std::function<void(const std::string&)>& take) {
  const CLI::callback_t take_all = [take](const CLI::results_t& values) {
    for (const std::string& value : values) take(value);
    return true;
  };
  return app.add_option(name, take_all, help)->take_all();
}

void AddFlags(CLI::App& app, const FlagGroup& group, Settings& settings) {
  for (const Flag& flag : group.flags) {
    const auto add = [&settings, &flag](const std::string& value) {
      settings.Add(flag.key, value);
    };
    CLI::Option* option =
        flag.value == nullptr
            ? app.add_flag_callback(
                  FlagOf(flag.key), [add] { add("true"); }, flag.help)
            : AddValues(app, FlagOf(flag.key), flag.help, add)->type_name(flag.value);
    option->group(group.title);
  }
}

void AddOption(const std::string& option, Settings& settings) {
  const size_t equals = option.find('=');
  if (equals == option.npos || equals == 0) {
    throw UsageError("-o takes KEY=VALUE; to choose a format write --output FORMAT");
  }
  settings.Add(option.substr(0, equals), option.substr(equals + 1));
}

void AddCommonFlags(CLI::App& app, Settings& settings) {
  AddFlags(app, CommonFlags(), settings);
  AddValues(app, "-o,--option", "Any other option of the library, such as s3.region=eu-west-1",
            [&](const std::string& option) { AddOption(option, settings); })
      ->type_name("KEY=VALUE")
      ->group(CommonFlags().title);
}

void AddArguments(CLI::App& app, const Command& command, Request& request) {
  app.footer(command.examples);
  for (const Operand& operand : command.operands) {
    CLI::Option* option = AddValues(app, operand.name, operand.help, [&](const std::string& word) {
      request.operands.push_back(word);
    });
    option->required(operand.count != Operand::kOptional);
    if (operand.count == Operand::kMany) option->expected(1, -1)->allow_extra_args();
  }
  for (const FlagGroup& group : command.groups) AddFlags(app, group, request.settings);
  AddCommonFlags(app, request.settings);
}

/// Last first, as CLI11 wants them. It would give `--flag=` the next word for its value.
std::vector<std::string> WordsToParse(int count, const char* const* words) {
  std::vector<std::string> reversed;
  for (int i = count - 1; i > 0; --i) {
    std::string word = words[i];
    if (word.starts_with("--") && word.find('=') == word.size() - 1) {
      word.pop_back();
      reversed.emplace_back();
    }
    reversed.push_back(std::move(word));
  }
  return reversed;
}

/// Most values are checked by the library, whose message is like "scan option 'split_size': ...".
/// For a flag that is wrong usage, and is told in the user's own words.
void BlameFlag(std::string_view message, const Command& command) {
  std::vector<FlagGroup> groups = command.groups;
  groups.push_back(CommonFlags());
  for (const FlagGroup& group : groups) {
    for (const Flag& flag : group.flags) {
      const std::string mark = std::string(" option '") + flag.key + "'";
      const size_t at = message.find(mark);
      std::string_view why = at == message.npos ? "" : message.substr(at + mark.size());
      if (Accept(why, ": ") || Accept(why, " is not valid: ")) {
        throw UsageError(FlagOf(flag.key) + ": " + std::string(why));
      }
    }
  }
}

/// Three flags choose a format, and this one is easily taken for the others.
void CheckTableFormat(Settings settings) {
  const std::string format = Lowercase(settings.TakeText("format").value_or(""));
  for (const char* other : {"csv", "tsv", "json", "jsonl", "arrow"}) {
    if (format != other) continue;
    throw UsageError(
        "--format is for the table; --input-format is for data files, and --output for the rows "
        "that are printed");
  }
}

}  // namespace

void Invocation::Run() {
  CheckTableFormat(request.settings);
  try {
    command->run(request);
  } catch (const Failure& failure) {
    if (failure.status() == STK_INVALID_ARGUMENT) BlameFlag(failure.what(), *command);
    throw;
  }
}

std::optional<Invocation> ParseCommandLine(int count, const char* const* words) {
  const std::string version = std::string("scantoken ") + stk_version();
  Invocation invocation{};
  CLI::App app(kAbout, "scantoken");
  app.formatter(std::make_shared<HelpFormatter>());
  app.footer(kExamples)->require_subcommand(0, 1)->set_version_flag("--version", version);
  // Flags that all commands take may also come before the command's name.
  AddCommonFlags(app, invocation.request.settings);
  std::vector<std::string> names;
  for (const Command& command : Commands()) {
    names.emplace_back(command.name);
    CLI::App* parser = app.add_subcommand(command.name, command.summary)->group("Commands");
    parser->preparse_callback([&, parser](size_t) {
      invocation.command = &command;
      parser->set_version_flag("--version", version);
      AddArguments(*parser, command, invocation.request);
    });
  }
  const std::string choose = "name a command: " + Joined(names, ", ") + "; --help tells more";
  try {
    app.parse(WordsToParse(count, words));
  } catch (const CLI::CallForHelp&) {
    Print(app.help());
    return std::nullopt;
  } catch (const CLI::CallForVersion&) {
    Print(version + "\n");
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    const std::string why = error.what();
    if (invocation.command == nullptr) throw UsageError(why + "; " + choose);
    throw UsageError(why + "; see `scantoken " + invocation.command->name + " --help`");
  }
  if (invocation.command == nullptr) throw UsageError(choose);
  return invocation;
}

}  // namespace scantoken::cli
