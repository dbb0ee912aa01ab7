import { basename, join } from 'node:path';
import { expect } from 'vitest';
import { ROOT } from './programs.js';
import { startTmux } from './tmux.js';

/** What every test shell shows when it waits for a command. A space follows it. */
export const PROMPT = 'ready$';

const START = {
  bash: (program, rc) => ({ command: [program, '--rcfile', '.bashrc'], files: { '.bashrc': rc } }),
  zsh: (program, rc) => ({ command: [program, '--no-globalrcs'], files: { '.zshrc': rc } }),
  fish: (program, rc) => ({
    command: [program, '--interactive'],
    // With that folder present fish does not start a job that reads every manual page.
    files: {
      '.config/fish/config.fish': rc,
      '.local/share/fish/generated_completions/.keep': '',
      '.cache/fish/generated_completions/.keep': '',
    },
  }),
  sh: (program, rc) => ({ command: ['env', 'ENV=.shrc', program, '-i'], files: { '.shrc': rc } }),
};

const SET_PROMPT = {
  // Otherwise bash writes its history while the test's home is being removed.
  bash: `PS1='${PROMPT} '; unset HISTFILE`,
  zsh: `PS1='${PROMPT} '; bindkey -e`,
  fish: `set fish_greeting; set fish_autosuggestion_enabled 0; function fish_prompt; echo -n '${PROMPT} '; end`,
  sh: `PS1='${PROMPT} '`,
};

export function loadHooks(shell) {
  return `source '${join(ROOT, 'shell', `panemate.${shell}`)}'`;
}

/**
 * `startTmux` with a shell (bash, zsh, fish or sh, by name or path) that waits at `prompt`.
 * Its rc file sets the prompt, runs `rc`, loads the hooks and runs `rcAfter`.
 */
export async function startShell(program, options = {}) {
  const { hooks = true, rc = '', rcAfter = '', prompt = PROMPT, files = {}, ...rest } = options;
  const shell = basename(program);
  const lines = [SET_PROMPT[shell], rc, hooks && shell !== 'sh' ? loadHooks(shell) : '', rcAfter];
  const start = START[shell](program, `${lines.join('\n')}\n`);
  const tmux = startTmux({ ...rest, command: start.command, files: { ...start.files, ...files } });
  await tmux.first.waitFor(prompt);
  return tmux;
}

/** Types a line as the user would, and waits for the next prompt. */
export async function enterCommand(pane, line, prompt = PROMPT) {
  const before = pane.history().split(prompt).length;
  pane.enter(line);
  await expect.poll(() => pane.history().split(prompt).length).toBeGreaterThan(before);
}
