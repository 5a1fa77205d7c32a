#pragma once

#include <cstdint>
#include <memory>

#include "cli/destination.h"
#include "cli/library.h"
#include "cli/output/printer.h"

namespace scantoken::cli {

/// Rows on their way out.
struct Chunk {
  int64_t rows = 0;
  /// Null if the sink only counts.
  BatchPtr batch;
  TextBuffer text;
};

/// One output format. Destroyed without Finish, it leaves nothing that passes for a whole result,
/// as far as the format can show that.
class Sink {
 public:
  virtual ~Sink() = default;

  /// The part of writing that threads can do side by side.
  virtual void Prepare(Chunk& /*chunk*/) const {}
  virtual void Write(const Chunk& chunk) = 0;
  /// Hands over any rows that are held back for looks.
  virtual void Flush() {}
  virtual void Finish() { Flush(); }
};

std::unique_ptr<Sink> MakeCsvSink(const SchemaPtr& schema, const TextStyle& style,
                                  Destination& out);
std::unique_ptr<Sink> MakeJsonLinesSink(const SchemaPtr& schema, Destination& out);
std::unique_ptr<Sink> MakeTableSink(const SchemaPtr& schema, Destination& out);
std::unique_ptr<Sink> MakeArrowSink(const SchemaPtr& schema, Destination& out);
std::unique_ptr<Sink> MakeParquetSink(const SchemaPtr& schema, int threads, Destination& out);

}  // namespace scantoken::cli
