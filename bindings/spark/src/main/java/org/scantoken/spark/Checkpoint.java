package org.scantoken.spark;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.scantoken.Offset;

/** One source's folder in a streaming query's checkpoint. */
final class Checkpoint {
  private final Path folder;
  private final Configuration hadoop = SparkSession.active().sparkContext().hadoopConfiguration();

  Checkpoint(String location) {
    folder = new Path(location);
  }

  /** Spark logs only where batches end, so the start of the first is kept here. */
  Offset initialOffset(Supplier<Offset> choose) {
    Path file = new Path(folder, "initial-offset");
    try {
      FileSystem files = folder.getFileSystem(hadoop);
      if (!files.exists(file)) {
        byte[] text = choose.get().toText().getBytes(StandardCharsets.UTF_8);
        Path draft = new Path(folder, "draft-" + UUID.randomUUID());
        try (FSDataOutputStream output = files.create(draft)) {
          output.write(text);
          output.hsync();
        }
        if (!files.rename(draft, file)) {
          files.delete(draft, false);
        }
      }
      try (InputStream input = files.open(file)) {
        return Offset.fromText(new String(input.readAllBytes(), StandardCharsets.UTF_8));
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot keep the stream's first offset in " + file, e);
    }
  }

  /** Where a stream of files logs the files that it has seen. */
  String stateDir() {
    URI uri = new Path(folder, "files").toUri();
    if (uri.getScheme() != null && !uri.getScheme().equals("file")) {
      throw new IllegalArgumentException(
          "the checkpoint is not on a local file system, so give the option 'state_dir': a lasting folder on the driver");
    }
    return uri.getPath();
  }
}
