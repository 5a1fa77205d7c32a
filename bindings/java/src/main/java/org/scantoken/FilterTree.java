package org.scantoken;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** A filter's tree. The names and components of these records are its serialized form. */
final class FilterTree {
  private FilterTree() {}

  interface Node extends Serializable {
    /** A new native filter, whose parts {@code call} frees. */
    long build(Scope call);

    /** As a native filter that lives until {@code call} closes. */
    default long export(Scope call) {
      try (Scope parts = new Scope()) {
        return call.own(build(parts), Native::filterFree);
      }
    }
  }

  record Parsed(String text) implements Node {
    private static final long serialVersionUID = 1;

    @Override
    public long build(Scope call) {
      return Native.filterParse(call.text(text));
    }
  }

  record Predicate(String column, int operator, List<Literal> operands) implements Node {
    private static final long serialVersionUID = 1;

    @Override
    public long build(Scope call) {
      long values = call.own(Native.valuesNew(), Native::valuesFree);
      operands.forEach(literal -> literal.addTo(values));
      return Native.filterPredicate(call.text(column), operator, values);
    }
  }

  /** Serializing one fails, naming {@link Values}. */
  record NativePredicate(String column, int operator, Values operands) implements Node {
    @Override
    public long build(Scope call) {
      return Native.filterPredicate(call.text(column), operator, operands.handle.share(call));
    }
  }

  record Negation(Node operand) implements Node {
    private static final long serialVersionUID = 1;

    @Override
    public long build(Scope call) {
      return Native.filterNot(operand.export(call));
    }
  }

  record Junction(boolean all, List<Node> terms) implements Node {
    private static final long serialVersionUID = 1;

    @Override
    public long build(Scope call) {
      ByteBuffer pointers =
          ByteBuffer.allocate(terms.size() * Long.BYTES).order(ByteOrder.nativeOrder());
      terms.forEach(term -> pointers.putLong(term.export(call)));
      long list = call.bytes(pointers.array());
      return all ? Native.filterAnd(list) : Native.filterOr(list);
    }
  }
}
