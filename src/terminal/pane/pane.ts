import { Failure } from '../../core/failure.js';
import { shortId } from '../../core/short-id.js';
import { asArguments, type Command, runTogether } from '../copilot-pane/commands.js';
import type { Tmux } from '../tmux.js';
import { assertSupported, padsCapture, rawPasteFlags } from '../tmux-version.js';

export interface View {
  /** The cursor's row, up to the cursor. */
  cursorLine: string;
  isAlternate: boolean;
  folder: string;
}

/** One tmux pane: what it shows, and a way to type there. */
export class Pane {
  readonly tmux: Tmux;
  readonly id: string;
  /** The pane's first process. */
  readonly pid: number;
  readonly tty: string;
  /** As last seen. */
  columns: number;
  /** When the pane was found: whether it had a pipe, and which panemate last opened one. */
  readonly pipe: readonly string[];
  private readonly serverVersion: string;

  private constructor(tmux: Tmux, [version = '', id = '', pid, tty = '', columns, ...pipe]: readonly string[]) {
    assertSupported(version);
    this.tmux = tmux;
    this.serverVersion = version;
    this.id = id;
    this.pid = Number(pid);
    this.tty = tty;
    this.columns = Number(columns);
    this.pipe = pipe;
  }

  static async find(tmux: Tmux, name: string): Promise<Pane> {
    const fields = await describe(tmux, name, [
      'version',
      'pane_id',
      'pane_pid',
      'pane_tty',
      'pane_width',
      'pane_pipe',
      '@panemate_pipe',
    ]);
    if (fields) return new Pane(tmux, fields);
    throw new Failure('failed', `tmux has no live pane ${name}. \`tmux list-panes -a\` shows the panes.`);
  }

  /** The values of tmux's variables. Undefined when the pane is gone. */
  describe(variables: readonly string[]): Promise<string[] | undefined> {
    return describe(this.tmux, this.id, variables);
  }

  /** A paste, unlike send-keys, passes copy mode, ignores synchronize-panes and is never read as a key name. */
  async type(text: string): Promise<void> {
    const buffer = `panemate-${shortId()}`;
    const load = ['load-buffer', '-b', buffer, '-'];
    const paste = ['paste-buffer', '-dr', ...rawPasteFlags(this.serverVersion), '-b', buffer, '-t', this.id];
    try {
      await this.tmux.run(asArguments([load, paste]), text);
    } catch (error) {
      await this.attempt(['delete-buffer', '-b', buffer]);
      throw error;
    }
  }

  async view(): Promise<View> {
    const reply = await runTogether(this.tmux, [
      ['capture-pane', '-p', '-t', this.id],
      this.display('#{cursor_x} #{cursor_y} #{alternate_on} #{pane_width} #{pane_current_path}'),
    ]);
    const rows = reply.split('\n');
    const [x, y, alternate, columns, ...folder] = (rows.pop() ?? '').split(' ');
    this.columns = Number(columns) || this.columns;
    const cursorLine = [...(rows[Number(y)] ?? '')].slice(0, Number(x)).join('').padEnd(Number(x));
    return { cursorLine, isAlternate: alternate === '1', folder: folder.join(' ') };
  }

  /** The screen and that many rows above it, with wrapped lines joined. */
  async text(rowsAbove: number): Promise<string> {
    const capture = ['capture-pane', '-pJ', '-S', String(-rowsAbove), '-t', this.id];
    if (!padsCapture(this.serverVersion)) return (await this.tmux.run(capture)).replace(/\n\s*$/, '');
    const reply = await runTogether(this.tmux, [this.display('#{cursor_x}'), capture]);
    const [cursor, ...lines] = reply
      .trimEnd()
      .split('\n')
      .map((line) => line.trimEnd());
    // The spaces that end a prompt tell a private command from a plain one.
    return [...lines.slice(0, -1), (lines.at(-1) ?? '').padEnd(Number(cursor))].join('\n');
  }

  /** For what no longer matters if the pane has gone meanwhile. */
  async attempt(...commands: Command[]): Promise<string | undefined> {
    return runTogether(this.tmux, commands).catch(() => undefined);
  }

  display(format: string): Command {
    return ['display-message', '-p', '-t', this.id, format];
  }
}

async function describe(tmux: Tmux, name: string, variables: readonly string[]): Promise<string[] | undefined> {
  const format = ['pane_dead', ...variables].map((variable) => `#{${variable}}`).join(' ');
  try {
    const reply = await runTogether(tmux, [
      // display-message accepts a pane that is absent, and this does not.
      ['has-session', '-t', name],
      ['display-message', '-p', '-t', name, format],
    ]);
    const [dead, ...values] = reply.split(' ');
    return dead === '0' ? values : undefined;
  } catch (error) {
    // Only an error that tmux itself reported has a cause.
    if (error instanceof Failure && error.cause) return undefined;
    throw error;
  }
}
