#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/tablets/write/stage.h"
#include "core/tablets/write/tablet_edit.h"
#include "core/tablets/write/transaction.h"

namespace scantoken::tablets {

/// Hands the steps of a commit's stages to the tablets that the table has now.
class StagedEdits {
 public:
  StagedEdits(const Context& context, Attempt& attempt) : context_(context), attempt_(attempt) {}

  /// Removes every row of the table. Comes before all else.
  Status Clear();
  /// STALE if the step's columns or ranges are gone.
  Status Add(Step step);
  /// Applies all steps in order, and records the outcome in the draft.
  Status Apply();

 private:
  /// Consecutive runs of one action.
  struct Series {
    Action action;
    std::vector<Run> runs;
  };
  struct Work {
    TabletEdit edit;
    std::vector<Series> series;
  };

  Work& WorkFor(Tablet tablet);
  Status AddFiles(const Action& action, Tablet staged);
  /// Gives `work` a run whose files were written on the nodes of `from`.
  Status Hand(const Action& action, const Shelf& from, Run run, Work& work) const;

  const Context& context_;
  Attempt& attempt_;
  /// By the tablet's start key.
  std::map<std::string, Work> work_;
};

}  // namespace scantoken::tablets
