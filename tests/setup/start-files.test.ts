import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bashFileOf, bashGap } from '../../src/setup/bash-files.js';
import { cureForHooks } from '../../src/setup/doctor/terminal.js';
import { everyStartFile, startFileOf } from '../../src/setup/start-files.js';
import { rivalBinding } from '../../src/setup/tmux-key.js';
import { testHome } from '../support/home.js';
import { missing } from '../support/programs.js';

const READS_RC = '. "$HOME/.bashrc"\n';

test.each([
  [{ '.profile': READS_RC }, 'linux', '.bashrc', /^$/],
  [{ '.bash_profile': '. ~/.profile', '.profile': READS_RC }, 'linux', '.bashrc', /^$/],
  [{ '.bash_profile': `# ${READS_RC}` }, 'linux', '.bash_profile', /^$/],
  [{ '.bash_login': '', '.bashrc': '' }, 'linux', '.bash_login', /no login shell.*init bash >>/],
  [{}, 'darwin', '.bash_profile', /^$/],
  [{}, 'linux', '.bashrc', /A login bash.*\. ~\/\.bashrc` to .*\/\.profile/],
  [{ '.profile': '', '.bashrc': '. ~/.profile' }, 'linux', '.bashrc', /A login bash.*eval/],
])("with %j on %s, bash's line goes to %s", (files, platform, name, gap) => {
  const { home } = testHome(files);
  expect(bashFileOf(home, platform)).toBe(join(home, name));
  expect(bashGap(home, [join(home, name)]) ?? '').toMatch(gap);
});

test.skipIf(missing('zsh'))('a ZDOTDIR that only zsh knows is found, and a line outside it does not count', () => {
  const files = { '.zshenv': 'echo hello; ZDOTDIR="$HOME/z sh"', '.zshrc': 'eval "$(panemate init zsh)"' };
  const { home, env } = testHome(files);
  expect(startFileOf('zsh', env)).toBe(join(home, 'z sh/.zshrc'));
  expect(cureForHooks('zsh', env)).toContain('panemate setup');
  expect(everyStartFile(env)).toContain(join(home, '.zshrc'));
});

test('a line that names a panemate which has moved is cured by set-up', () => {
  const { env } = testHome({ '.bashrc': '. /old/shell/panemate.bash # added by panemate setup\n' });
  expect(cureForHooks('bash', env)).toContain('panemate setup');
});

test.each([
  ["bind-key -r -T prefix 'a' last-window", 'last-window'],
  ['bind -n a next\nbind C-a send-prefix\n# bind a next\nbind -T copy-mode a next', undefined],
  ['bind a run-shell "#{q:@panemate_folder}/key.sh"', undefined],
])('in %j, prefix a is taken by %s', async (config, command) => {
  expect(await rivalBinding(testHome({ '.tmux.conf': config }).env)).toBe(command);
});
