/** The flags that `cmd` and `fix` share. */
export interface CallerFlags {
  model?: string;
  provider?: string;
  /** The shell whose key or function calls. Only the files in shell/ pass it. */
  from?: string;
}
