/** The flags that `cmd` and `fix` share. */
export interface HabitFlags {
  model?: string;
  provider?: string;
  /** The shell whose key or function calls. Only the files in shell/ pass it. */
  from?: string;
}
