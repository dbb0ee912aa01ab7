export interface FeedListener {
  bytes(chunk: Buffer): void;
  /** The feed has stopped by itself: the pane may have closed, or the feed was taken away. */
  lost(): void;
}

/** A source of the bytes that a pane prints. */
export interface Feed {
  stop(): Promise<void>;
}
