#pragma once

#include "cli/settings.h"

namespace scantoken::cli {

void RunPlan(Request& request);
void RunRead(Request& request);
void RunScan(Request& request);
void RunStream(Request& request);

void RunInspect(Request& request);
void RunSplit(Request& request);
void RunNarrow(Request& request);

void RunExplain(Request& request);
void RunDescribe(Request& request);
void RunHistory(Request& request);

void RunCreate(Request& request);
void RunWrite(Request& request);
void RunDelete(Request& request);
void RunAlter(Request& request);
void RunHold(Request& request);
void RunCompact(Request& request);
void RunRepair(Request& request);
void RunExpire(Request& request);
void RunDrop(Request& request);

}  // namespace scantoken::cli
