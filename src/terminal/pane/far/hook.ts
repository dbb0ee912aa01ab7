import { randomBytes } from 'node:crypto';
import type { ShellReport } from '../run/wrapper.js';
import type { Mark } from '../stream/marks.js';
import type { PaneStream } from '../stream/pane-stream.js';

/** A shell behind a relay, as its last prompt told. */
export interface FarPrompt extends ShellReport {
  status: number;
  /** Its line editor takes UTF-8. */
  isWide: boolean;
  /** Before 5.1, bash has a prompt after each line of a paste. */
  splitsPastes: boolean;
}

/** What has been seen of one shell. */
interface Habits {
  program: string;
  promptRows: number;
  tellsEntry?: true;
  takesPastes?: true;
}

const PASTE_MODE_ON = '\x1b[?2004h';
const REPORT = `printf "\\033]7701;1;far;%s;%s;%s\\007" "\${__panemate-}" $s "$PWD" >&2`;
const REPORTER = `__panemate_far(){ local s=$?;${REPORT};return $s;}`;
const IS_NEW_BASH = '((BASH_VERSINFO*100+BASH_VERSINFO[1]>500))';
const ENTERED = String.raw`\033]7701;1;enter;far;0\007`;

/** Each can be run twice, keeps the user's own hooks, and draws nothing. */
const INSTALLERS: Record<string, string> = {
  // An element of its own leaves PIPESTATUS to the user's hooks, but needs bash 5.1.
  bash: `${REPORTER};[[ \${PS0-} = *7701\\;1\\;enter* ]]||PS0+='${ENTERED}';if ${IS_NEW_BASH};then PROMPT_COMMAND[7701]=__panemate_far;elif [[ \${PROMPT_COMMAND-} != *__panemate_far* ]];then PROMPT_COMMAND='\${__panemate+__panemate_far};'\${PROMPT_COMMAND-};fi`,
  zsh: `${REPORTER.replace('return $s;', '')};__panemate_enter(){ printf '${ENTERED}' >&2;};autoload -Uz add-zsh-hook;add-zsh-hook precmd __panemate_far;add-zsh-hook preexec __panemate_enter`,
  // These have no hooks, but do expand their prompt. What is printed on the side has no width for a line editor.
  sh: `case $PS1 in *7701*);;*)PS1='$(s=$?;${REPORT})'$PS1;esac`,
};

/** Follows the shells behind one relay by the marks that they print at each prompt, once `installer` has run there. */
export class FarHook {
  readonly relay: number;
  readonly stop: () => void;
  last: FarPrompt | undefined;
  /** How many prompts there have been. */
  prompts = 0;
  /** A command has started since the last prompt. Only bash and zsh tell. */
  hasEntered = false;
  private readonly nonce = randomBytes(4).toString('hex');
  private readonly shells = new Map<string, Habits>();
  private installing = 'sh';
  private rows = 0;

  constructor(stream: PaneStream, relay: number) {
    this.relay = relay;
    this.stop = stream.listen({
      mark: (mark) => this.take(mark),
      bytes: (chunk) => {
        const { shell } = this;
        if (!shell || this.hasEntered) return;
        if (this.isAtPrompt && chunk.includes(PASTE_MODE_ON)) shell.takesPastes = true;
        for (let at = chunk.indexOf('\n'); at >= 0; at = chunk.indexOf('\n', at + 1)) this.rows++;
      },
      gap: () => {
        this.hasEntered = true;
      },
    });
  }

  /** Where no mark tells that a line was entered, a new row does. */
  get isAtPrompt(): boolean {
    const { shell } = this;
    return shell !== undefined && !this.hasEntered && (shell.tellsEntry ?? this.rows <= shell.promptRows);
  }

  get takesPastes(): boolean {
    return this.shell?.takesPastes === true;
  }

  /** A line that lasts as long as that shell, and writes no file. */
  installer(program: string): string {
    this.installing = program;
    const at = String.raw`$(command -p id -un);$(command -p uname -n);$(printf '\303\251'|command -p wc -m)`;
    const isNew = program === 'bash' ? `$${IS_NEW_BASH}` : 1;
    return `__panemate="${this.nonce};0;$$;${at};${isNew}";${INSTALLERS[program] ?? INSTALLERS.sh}`;
  }

  /** Called while the first prompt shows, which may have several rows. */
  measurePrompt(): void {
    if (this.shell) this.shell.promptRows = this.rows;
  }

  private get shell(): Habits | undefined {
    return this.last && this.shells.get(`${this.last.pid} ${this.last.host}`);
  }

  private take({ kind, id, fields }: Mark): void {
    if (kind === 'enter') {
      // Under a dash, the mark is that of a bash further in.
      if (this.shell && /^(?:ba|z)sh$/.test(this.shell.program)) this.shell.tellsEntry = true;
      this.hasEntered = true;
    }
    if (kind !== 'far' || id !== this.nonce) return;
    const [pid = '', user = '', host = '', width, isNew, status, ...cwd] = fields;
    const shell = this.shells.get(`${pid} ${host}`) ?? { program: this.installing, promptRows: 0 };
    this.shells.set(`${pid} ${host}`, shell);
    const { program } = shell;
    this.last = {
      program,
      pid,
      user,
      host,
      cwd: cwd.join(';'),
      status: Number(status),
      isWide: Number(width) === 1,
      splitsPastes: isNew === '0',
    };
    [this.hasEntered, this.rows] = [false, 0];
    this.prompts++;
  }
}
