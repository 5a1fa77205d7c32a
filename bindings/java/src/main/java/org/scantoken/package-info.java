/**
 * Plans table scans into {@link org.scantoken.Token tokens}, and reads a token anywhere. Begin with
 * a {@link org.scantoken.Client}.
 *
 * <p>Every class is thread-safe. Those that are {@link java.lang.AutoCloseable} own native memory,
 * and may be closed in any order, more than once and while in use: closing cancels the calls in
 * flight and waits for them, and later calls throw {@link java.lang.IllegalStateException}. Other
 * failures are a {@link org.scantoken.ScanTokenException}.
 *
 * <p>Only {@link org.scantoken.ArrowData} needs Arrow Java on the class path.
 */
package org.scantoken;
