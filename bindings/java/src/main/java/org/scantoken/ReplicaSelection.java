package org.scantoken;

/** Which replica a scanner tries first. */
public enum ReplicaSelection {
  /** One on the client's host, or else in its location. */
  CLOSEST,
  /** The first that the token names. */
  LEADER
}
