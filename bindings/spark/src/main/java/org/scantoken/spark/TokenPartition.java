package org.scantoken.spark;

import java.util.List;
import org.apache.spark.sql.connector.read.InputPartition;
import org.scantoken.Token;

/**
 * The work of one task.
 *
 * @param token null only where a count has nothing to read
 */
record TokenPartition(Token token) implements InputPartition {
  static InputPartition[] of(List<Token> tokens) {
    return tokens.stream().map(TokenPartition::new).toArray(InputPartition[]::new);
  }

  @Override
  public String[] preferredLocations() {
    return token == null ? new String[0] : token.hosts().toArray(String[]::new);
  }
}
