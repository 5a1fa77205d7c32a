#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cli/failure.h"
#include "cli/input/moment.h"
#include "cli/input/number.h"
#include "cli/input/text_rows.h"

namespace scantoken::cli {

/// A value has two readings. It stops a load even if bad rows are set aside, since one flag
/// settles it for every row.
class Ambiguity : public Failure {
 public:
  explicit Ambiguity(const std::string& message) : Failure(STK_INVALID_ARGUMENT, message) {}
};

/// What a file's column is taken to hold.
enum class Content : uint8_t { kIgnored, kText, kNumber, kMoment, kOther };

/// Reads values as a file spells them. One with two readings, such as 1.234, 03/04/2026 or NA, is
/// settled by a flag, else by the rest of its column, else by the rest of the file; else it throws
/// Ambiguity. The file is read through for that evidence only when it is first needed.
class Conventions {
 public:
  /// For values that have no text file around them.
  explicit Conventions(const InputConfig& config) : config_(config) {}
  Conventions(const InputConfig& config, const TextFile& file,
              std::function<Content(const std::string& heading)> content_of)
      : config_(config), file_(&file), content_of_(std::move(content_of)) {}

  [[nodiscard]] bool allows_point() const { return config_.decimal_mark != ','; }

  /// `column` counts the file's names. These give nothing if the text is not of the kind.
  std::optional<Number> ReadNumber(size_t column, const Cell& cell);
  std::optional<Moment> ReadMoment(size_t column, std::string_view text);
  /// Whether a CSV cell of a text column stands for no value. Unless it `may_be_missing`, only a
  /// word that the user named does.
  bool IsMissingText(size_t column, const Cell& cell, bool may_be_missing);
  /// Whether trimmed text stands for no value in a column that is not text.
  [[nodiscard]] bool IsMissing(std::string_view text) const;

 private:
  /// Which of two readings some value allows alone.
  struct Votes {
    bool first = false;
    bool second = false;
  };

  /// Point or comma; day or month first. 24.03.2026 says nothing about 03/04/2026, which comes
  /// from another source, so each separator has a question of its own.
  enum Question : uint8_t { kDecimalMark, kSlashOrder, kPointOrder, kHyphenOrder, kQuestions };

  struct Evidence {
    std::array<Votes, kQuestions> votes;
    bool has_whole_numbers = false;
    /// As in 1.500.
    bool has_last_zeros = false;
    bool has_quoted_text = false;
    bool has_bare_text = false;
    bool has_codes = false;
    bool has_other_than_codes = false;
    bool noted = false;
  };

  void Survey();
  void Observe(Content content, const Cell& cell, Evidence& evidence);
  void ObserveText(const Cell& cell, Evidence& evidence);
  Evidence& EvidenceOf(size_t column);
  Votes VotesFor(size_t column, Question question);
  static Question OrderQuestion(std::string_view date);
  bool IsMissingWord(size_t column, const std::string& word);

  const InputConfig& config_;
  const TextFile* file_ = nullptr;
  std::function<Content(const std::string&)> content_of_;
  bool surveyed_ = false;
  /// Then quotes do not mark a word as text.
  bool quotes_everything_ = true;
  bool noted_padding_ = false;
  std::vector<std::string> headings_;
  std::vector<Evidence> columns_;
  /// How the file spells "no value" where that cannot be text, without and with quotes.
  std::set<std::string, std::less<>> bare_nulls_;
  std::set<std::string, std::less<>> quoted_nulls_;
};

}  // namespace scantoken::cli
