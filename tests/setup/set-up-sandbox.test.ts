import { describe, expect, test } from 'vitest';
import { cureFor, lookAtSandbox } from '../../src/setup/doctor/sandbox.js';
import { setUpSandbox } from '../../src/setup/set-up-sandbox.js';
import { noBubblewrap } from '../sandbox/support.js';
import { which } from '../support/programs.js';
import { programFolder, setupContext } from '../support/setup.js';

describe.skipIf(noBubblewrap)('the sandbox in setup and doctor', () => {
  const withManager = (accepts) => {
    const PATH = programFolder({
      micromamba: `mkdir -p "$4/bin"; [ "$8" = bubblewrap ] && ln -s ${which('bwrap')} "$4/bin/bwrap"`,
      rm: 'exec rm "$@"',
      mkdir: 'exec mkdir "$@"',
    });
    return setupContext({ accepts, env: { PATH } });
  };

  test('bubblewrap is offered, and then used', async () => {
    const context = withManager(true);
    await setUpSandbox(context);
    expect(context.told.join('\n')).toMatch(/micromamba\?\nInstalled .*bwrap.*\nCommands are rehearsed by bubblewrap/);
  });

  test('to decline it fails nothing, and doctor then says how to get it', async () => {
    const context = withManager(false);
    await setUpSandbox(context);
    expect(context.told.at(-1)).toContain('All else works');
    expect(await lookAtSandbox(context.environment)).toMatchObject({
      status: 'warning',
      cure: expect.stringContaining('panemate setup'),
    });
  });

  test('doctor quotes a bubblewrap that the system blocks', async () => {
    const PATH = programFolder({ bwrap: 'echo "bwrap: setting up uid map: Permission denied" >&2; exit 1' });
    const found = await lookAtSandbox(setupContext({ env: { PATH } }).environment);
    expect(found).toMatchObject({ status: 'warning', detail: expect.stringContaining('setting up uid map') });
  });
});

test.each([
  ['sys/kernel/apparmor_restrict_unprivileged_userns', '1\n', /profile bwrap "\/opt\/bwrap".*userns.*apparmor_parser/],
  ['sys/kernel/unprivileged_userns_clone', '0\n', /unprivileged_userns_clone=1/],
  ['sys/user/max_user_namespaces', '0\n', /max_user_namespaces=/],
])('the cure follows %s', (name, value, cure) => {
  expect(cureFor('/opt/bwrap', (file) => (file === name ? value : ''))).toMatch(cure);
});
