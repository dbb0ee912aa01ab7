import type { Tmux } from '../tmux.js';

export type Command = readonly string[];

/** Runs commands in one call, so that no other client's come between them. The first failure stops the rest. */
export function runTogether(tmux: Tmux, commands: readonly Command[]): Promise<string> {
  return tmux.run(asArguments(commands));
}

export function asArguments(commands: readonly Command[]): string[] {
  // tmux takes a semicolon at the end of an argument for the end of the command.
  return commands.flatMap((command) => [';', ...command.map((word) => word.replace(/;$/, '\\;'))]).slice(1);
}

/** Sets `@panemate_NAME` on a pane, or on the one just made. An undefined value unsets it. */
export function setMark(pane: string | undefined, name: string, value: string | undefined): Command {
  const place = pane ? ['-t', pane] : [];
  const option = `@panemate_${name}`;
  return value === undefined ? ['set-option', '-pqu', ...place, option] : ['set-option', '-p', ...place, option, value];
}

/** Unsets a pane's mark only if it still has this value, which must be one plain word. */
export function unsetMarkIf(pane: string, name: string, value: string): Command {
  const condition = `#{==:#{@panemate_${name}},${value}}`;
  return ['if-shell', '-F', '-t', pane, condition, `set-option -pqu -t '${pane}' @panemate_${name}`];
}
