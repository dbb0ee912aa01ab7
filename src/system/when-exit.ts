/**
 * The bundle gives `atomically` this in place of the package `when-exit`, which sends the process each signal again
 * after catching it. One Ctrl-C would then count as two, and a file-size limit would kill.
 */
export default function whenExit(cleanUp: () => void): void {
  process.once('exit', cleanUp);
}
