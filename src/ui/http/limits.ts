export const LIMITS = {
  bodyBytes: 18_000_000,
  /** Of the files that come with one request, which base64 makes a third longer. */
  fileBytes: 2_000_000,
  files: 20,
  textCharacters: 100_000,
  sessions: 100,
  streams: 200,
  /** Requests of one session that have not ended, and the same for its /commands. */
  pending: 20,
};
