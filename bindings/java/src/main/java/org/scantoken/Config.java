package org.scantoken;

import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;

/**
 * Immutable options: each method returns a changed copy. The call that takes a config refuses an
 * unknown key or a bad value by name.
 *
 * @param <T> the config itself
 */
public abstract class Config<T extends Config<T>> implements Serializable, Cloneable {
  private static final long serialVersionUID = 1;

  private String[] keysAndValues = {};

  Config() {}

  /** Adds an option by its key in the C header, as for settings that arrive as text. */
  public final T option(String key, String value) {
    String[] longer = Arrays.copyOf(keysAndValues, keysAndValues.length + 2);
    longer[longer.length - 2] = Objects.requireNonNull(key);
    longer[longer.length - 1] = Objects.requireNonNull(value, key);
    T copy = copy();
    ((Config<T>) copy).keysAndValues = longer;
    return copy;
  }

  /** Configs of one class are equal if they were given the same options in the same order. */
  @Override
  public final boolean equals(Object other) {
    return other instanceof Config<?> config
        && getClass() == config.getClass()
        && Arrays.equals(keysAndValues, config.keysAndValues)
        && Objects.equals(argument(), config.argument());
  }

  @Override
  public final int hashCode() {
    return 31 * Arrays.hashCode(keysAndValues) + Objects.hashCode(argument());
  }

  /** What it holds that is not text, or null. */
  Object argument() {
    return null;
  }

  @SuppressWarnings("unchecked") // T is this object's class.
  final T copy() {
    try {
      return (T) clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  /** As native options that live until {@code call} closes. */
  final long export(Scope call) {
    long options = call.own(Native.optionsNew(), Native::optionsFree);
    for (int i = 0; i < keysAndValues.length; i += 2) {
      Native.optionsAdd(options, call.text(keysAndValues[i]), call.text(keysAndValues[i + 1]));
    }
    return options;
  }

  static String text(Duration duration) {
    return duration.toMillis() + "ms";
  }

  /** Commit times are whole microseconds, so rounding down picks the same snapshot. */
  static String text(Instant time) {
    return time.truncatedTo(ChronoUnit.MICROS).toString();
  }

  static String text(Enum<?> choice) {
    return choice.name().toLowerCase(Locale.ROOT);
  }
}
