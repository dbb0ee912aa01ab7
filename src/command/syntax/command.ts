export type WordPart =
  /** Stands for itself: quotes and escapes are already taken off. */
  | { kind: 'text'; text: string }
  /** `*`, `?` or `[a-z]`, outside quotes. */
  | { kind: 'glob'; text: string }
  /** A leading `~` (`user` is empty), `~alice`, `~+` or `~-`. */
  | { kind: 'tilde'; text: string; user: string }
  /** `$name` or `${name}`. Outside quotes, bash splits and globs its value. */
  | { kind: 'variable'; text: string; name: string; quoted: boolean }
  | { kind: 'number'; text: string }
  /** `$(...)` or backticks (`output`), `<(...)` or `>(...)` (`pipe`). */
  | { kind: 'output' | 'pipe'; text: string; commands: SimpleCommand[] }
  /** What `find` or `xargs -I` puts in place of `{}`. */
  | { kind: 'fed'; text: string }
  /** Any other expansion. `name` is the variable that it starts from, as in `${name%.txt}`. */
  | { kind: 'unknown'; text: string; name?: string };

/** One word. Braces are expanded already, so `a.{c,h}` is two words. */
export interface Word {
  /** The decoded word, with each expansion left as it was written: `$HOME/my notes/*`. */
  text: string;
  /** Equal to `text`, and present only when the word holds nothing to expand. */
  value?: string;
  parts: WordPart[];
  /** Where it ends in the line. Absent for a word that comes from an alias, braces or a quoted script. */
  end?: number;
}

export interface Assignment {
  name: string;
  /** Several for an array, or for the variable of a `for` loop. */
  values: Word[];
}

export interface Redirect {
  /** As written: `>`, `>>`, `>&`, `<`, `<<`, `<<<` and so on. */
  operator: string;
  descriptor?: number;
  /** `text` is a heredoc or here-string, `duplicate` is `2>&1` or `>&-`, and `append` includes `<>`. */
  effect: 'read' | 'overwrite' | 'append' | 'duplicate' | 'text';
  /** The file, the descriptor or the text. */
  target: Word;
}

/** What a command reads on its standard input. */
export interface Input {
  /** Every earlier command of its pipeline, in order. */
  pipedFrom: SimpleCommand[];
  text?: Word;
  file?: Word;
}

export interface Context {
  /** The commands that start this one, outermost first: `sudo`, `xargs`, `sh`, `ssh`. */
  wrappers: SimpleCommand[];
  /** The aliases that were expanded to reach it. */
  aliases: string[];
  /** The `xargs`, `find` or like command that gives it arguments which the line does not show. */
  fedBy?: SimpleCommand;
  /** The subshells around it, outermost first, each by a number of its own. A `cd` holds only inside its own. */
  subshells: number[];
  input: Input;
  /** Its output goes to a pipe, a file or a substitution. */
  captured?: boolean;
  /** Its output is evaluated as arithmetic. */
  inArithmetic?: boolean;
  inLoop?: boolean;
  /** In the body of a function that the line defines. */
  inFunction?: boolean;
  /** After `&&` or `||`, or in a branch: it may not run. */
  conditional?: boolean;
  background?: boolean;
  /** On another host or in a container. */
  remote?: boolean;
  /** A wrapper starts it in another folder (`env -C`, `find -execdir`). */
  elsewhere?: boolean;
}

/**
 * A program with its arguments. One with no `name` stands for bare assignments, the variable of a `for` loop, or the
 * redirects of a compound command or an alias.
 */
export interface SimpleCommand {
  name?: Word;
  /** The name without its folder: `rm` for `/bin/rm`. Absent when it is known only once the line runs. */
  program?: string;
  /** Of a wrapper, only its own: what it runs is a later entry of the list. */
  args: Word[];
  /** True when it runs commands that are listed after it. */
  wraps: boolean;
  /** The words that it hands to a shell to be read again, as `sh -c`, `eval` and `ssh` do. */
  script?: Word[];
  assignments: Assignment[];
  /** The redirects of `sudo ls > out` belong to `sudo`, since the outer shell opens them. */
  redirects: Redirect[];
  context: Context;
  /** Where its name stands in the line. Absent inside wrappers, aliases and escaped backticks. */
  span?: { start: number; end: number };
}

export interface CommandLine {
  /** In the order that they start: a substitution before its command, a wrapper before what it runs. */
  commands: SimpleCommand[];
  /** Syntax errors and passed limits. With any, `commands` is only what could be made out. */
  errors: string[];
  /** A limit was passed, so the rest of the line was not looked at. */
  cutShort?: boolean;
  /** What may run more than `commands` shows, such as the syntax of zsh or fish. Each is a short phrase. */
  doubts: string[];
  /** The functions that the line defines. */
  functions: string[];
  /** The variables evaluated as arithmetic, where a value such as `a[$(cmd)]` runs `cmd`. */
  arithmeticNames: string[];
  comments: string[];
}
