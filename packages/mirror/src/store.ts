/** Where a mirror's records go. */
export interface MirrorStore {
  /**
   * Appends whole lines of ASCII, all of them or none. After a throw or a rejection the same lines are offered again.
   * Only one call runs at a time.
   */
  append(lines: string): void | Promise<void>;
  /** Names the store in messages. Stores with the same location are one store, so no span reaches it twice. */
  readonly location?: string;
  /** No call is given more than this, unless a single record is larger. */
  readonly maxAppendBytes?: number;
  /** A flush stops waiting once a call has run this long. The default is 5 seconds. */
  readonly flushTimeoutMs?: number;
}
