const MB = 2 ** 20;

export const MAX_FILE_BYTES = 100 * MB;
/** Of all that is unpacked for one reading, at any depth. */
export const MAX_UNPACKED_BYTES = 200 * MB;
/** Archives within archives. The gzip round a tar file is not counted apart. */
export const MAX_DEPTH = 3;
export const MAX_MEMBERS = 50_000;
export const MAX_CELLS = 10_000_000;
export const MAX_SECONDS = 60;
export const MAX_MEMORY_BYTES = 1500 * MB;
/** Its library unpacks with no limit, and a sound PDF needs little more than a few copies of itself. */
export const maxMemoryForPdf = (bytes: number): number => 400 * MB + 4 * bytes;

export const inMegabytes = (bytes: number): string => `${Math.round(bytes / MB)} MB`;
