/** Ends a rehearsal that could not be safe or true. The message is the reason that the user reads. */
export class Skip extends Error {}

/** No command can be rehearsed on this machine until the user acts. */
export class NoSandbox extends Skip {}
