/** Ends a rehearsal that could not be safe or true. The message is the reason that the user reads. */
export class Skip extends Error {}

/** No command can be rehearsed on this machine until the user acts. */
export class NoSandbox extends Skip {}

/** Stands for a secret, so that a script takes the same turns, and so that its use can be seen. */
export const HIDDEN_VALUE = 'panemate-hidden-value';
export const USES_SECRET = 'it uses a secret, which is hidden from a rehearsal';
