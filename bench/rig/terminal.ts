import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { type IPty, spawn } from 'node-pty';
import { shippedFile } from '../../src/config/paths.js';
import { quotePosix } from '../../src/terminal/subprocess/quoting.js';
import { Skipped } from '../report.js';
import { afterRow } from './clean-up.js';
import { type Home, which, writeFiles } from './home.js';
import { within } from './wait.js';

export const PROMPT = 'ready$';
export const KEY = '\x02a';
const SETTLE_MS = 200;

export type ShellName = 'bash' | 'zsh' | 'fish';

const SHELLS: Record<ShellName, { command: string[]; rcFile: string; rc: string }> = {
  bash: { command: ['bash', '--rcfile', '.bashrc'], rcFile: '.bashrc', rc: `PS1='${PROMPT} '; unset HISTFILE` },
  zsh: { command: ['zsh', '--no-globalrcs'], rcFile: '.zshrc', rc: `PS1='${PROMPT} '; bindkey -e` },
  fish: {
    command: ['fish', '--interactive'],
    rcFile: '.config/fish/config.fish',
    rc: `set fish_greeting; set fish_autosuggestion_enabled 0; function fish_prompt; echo -n '${PROMPT} '; end`,
  },
};

export const loadHooks = (shell: ShellName): string => `source ${quotePosix(shippedFile(`shell/panemate.${shell}`))}`;

/** A tmux server of its own with one shell, seen and typed at through an attached client, as a user's is. */
export class Terminal {
  readonly home: Home;
  private readonly socket: string;
  private readonly client: IPty;
  private shown = '';
  private onShown: (() => void) | undefined;

  static async start(
    home: Home,
    shell: ShellName = 'bash',
    { hooks = true, inside = [] as string[] } = {},
  ): Promise<Terminal> {
    if (!which('tmux')) throw new Skipped('tmux is not on the PATH.');
    const { command, rcFile, rc } = SHELLS[shell];
    writeFiles(home, {
      [rcFile]: `${rc}\n${hooks ? loadHooks(shell) : ''}\n`,
      // With these folders present, fish starts no job that reads every manual page.
      '.local/share/fish/generated_completions/.keep': '',
      '.cache/fish/generated_completions/.keep': '',
      '.tmux.conf': [
        `set-option -g @panemate_node ${quotePosix(process.execPath)}`,
        `source-file ${quotePosix(shippedFile('tmux.conf'))}`,
        'set-option -g assume-paste-time 0',
        'set-option -g focus-events on',
        'set-option -g status off',
      ].join('\n'),
    });
    const terminal = new Terminal(home, command, inside);
    await terminal.shows(PROMPT);
    return terminal;
  }

  private constructor(home: Home, command: string[], inside: string[]) {
    this.home = home;
    this.socket = join(home.folder, 'tmux');
    const args = ['-u', '-S', this.socket, '-f', join(home.folder, '.tmux.conf'), 'new-session', ...command];
    const [program = '', ...rest] = [...inside, 'tmux', ...args];
    this.client = spawn(program, rest, { cwd: home.folder, env: home.env, cols: 200, rows: 50 });
    this.client.onData((text) => {
      this.shown += text;
      this.onShown?.();
    });
    afterRow(() => this.close());
  }

  /** What a program needs to act as if it were started in the shell's pane. */
  get inside(): Home {
    const TMUX = `${this.socket},${this.tmux('display-message', '-p', '#{pid}')},0`;
    return { ...this.home, env: { ...this.home.env, TMUX, TMUX_PANE: '%0' } };
  }

  get driverPid(): number {
    const pane = this.tmux('list-panes', '-aF', '#{pane_pid}', '-f', '#{@panemate_state}');
    return Number(execFileSync('pgrep', ['-P', pane], { encoding: 'utf8' }));
  }

  tmux(...args: string[]): string {
    return execFileSync('tmux', ['-S', this.socket, ...args], { encoding: 'utf8', env: this.home.env }).trim();
  }

  /** Returns the time at which the keys went. */
  type(keys: string): number {
    this.shown = '';
    const now = performance.now();
    this.client.write(keys);
    return now;
  }

  /** Resolves to the time at which one word was drawn, since the last keys or the last such word. */
  shows(word: string): Promise<number> {
    const drawn = new Promise<number>((resolve) => {
      this.onShown = () => {
        const index = this.shown.indexOf(word);
        this.shown = this.shown.slice(index < 0 ? -word.length : index + word.length);
        if (index < 0) return;
        this.onShown = undefined;
        resolve(performance.now());
      };
      this.onShown();
    });
    return within(drawn, () => `"${word}" on this screen:\n${this.tmux('capture-pane', '-p')}`);
  }

  /** Runs a line in the shell, and waits for its prompt. */
  async enter(line: string): Promise<void> {
    this.type(`${line}\r`);
    await this.shows('\n');
    await this.shows(PROMPT);
    await this.settle();
  }

  /** Presses the key. Resolves to the time until the new pane has shown a typed letter in its editor. */
  async openCopilot(mode = 'confirm'): Promise<number> {
    const pressedAt = this.type(KEY);
    // The status line has the mode. Before it is drawn, the terminal itself would echo the letter.
    await this.shows(mode);
    this.type('ø');
    const took = (await this.shows('ø')) - pressedAt;
    this.type('\x7f');
    return took;
  }

  async quitCopilot(): Promise<void> {
    const panes = (): string => this.tmux('list-panes', '-aF', '#{pane_id}', '-f', '#{@panemate_state}');
    if (panes()) process.kill(this.driverPid, 'SIGTERM');
    while (panes()) await pause(20);
    await this.settle();
  }

  /** Lets the work of one step end before the next is timed. */
  settle(): Promise<void> {
    return pause(SETTLE_MS);
  }

  close(): void {
    spawnSync('tmux', ['-S', this.socket, 'kill-server']);
    this.client.kill();
  }
}
