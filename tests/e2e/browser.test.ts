import { chmodSync, existsSync, readFileSync, readlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { findChromium } from '../../src/browser/find.js';
import { readMembers } from '../../src/system/process-table.js';
import { lacksChromium, site } from '../features/browser/support.js';
import { commandLine, lastMessage } from '../support/cli.js';
import { writeFiles } from '../support/home.js';
import { calls, says } from '../support/scripted-ollama.js';

/** The built command, whose Chromium tells its process group and profile, and logs all that its network code does. */
async function withWatchedChromium(replies) {
  const line = await commandLine(replies, {
    files: { '.config/panemate/config.toml': '[web]\nbrowser = "~/chromium"\ntimeout = 90' },
  });
  const path = (name) => join(line.home, name);
  const start = `exec '${findChromium(process.env)}' --log-net-log='${path('net.json')}' "$@"`;
  writeFiles(line.home, { chromium: `#!/bin/sh\necho "$$ $PWD" > '${path('started')}'\n${start}\n` });
  chmodSync(path('chromium'), 0o755);
  function started() {
    const [, group, profile] = /^(\d+) (.*)/.exec(readFileSync(path('started'), 'utf8'));
    return { profile, running: async () => (await readMembers()).filter((member) => member.group === Number(group)) };
  }
  return { ...line, path, started };
}

test.skipIf(lacksChromium)(
  'a killed panemate leaves no Chromium, and the next run reads a page, contacts nothing else and clears up',
  async () => {
    const app = await site({ '/': '<h1>Stock</h1><p>7 pears</p><button>Sell</button>', '/slow': () => {} });
    const open = (path) => calls('browser_open', { url: app.url + path });
    const replies = [open('/slow'), open('/'), calls('browser_click', { element: 'Sell' }), says('Not sold.')];
    const { start, ask, ollama, started, path } = await withWatchedChromium(replies);

    const { child } = start(['ask', '--yes', 'use the browser']);
    await expect.poll(() => app.seen.join(), { timeout: 90_000 }).toContain('/slow');
    const killed = started();
    expect((await killed.running()).length).toBeGreaterThan(1);
    const socketFolder = dirname(readlinkSync(join(killed.profile, 'SingletonSocket')));
    child.kill('SIGKILL');
    await expect.poll(killed.running).toEqual([]);
    // Only a Chromium that has ended by itself has written all of its log.
    const { constants, events } = JSON.parse(readFileSync(path('net.json'), 'utf8'));
    const of = (...names) =>
      events.filter(({ type, params }) => params && names.some((name) => constants.logEventTypes[name] === type));
    const contacted = of('TCP_CONNECT_ATTEMPT').flatMap(({ params }) => params.address ?? []);
    expect([...new Set(contacted)]).toEqual([expect.stringMatching(/^127\.0\.0\.1:/)]);
    expect(of('UDP_BYTES_SENT', 'HOST_RESOLVER_MANAGER_JOB')).toEqual([]);

    const { of: told } = await ask(['--yes', 'use the browser']);
    expect(lastMessage(ollama.requests[2])).toContain('## Stock\n7 pears\n[#1 button: Sell]');
    expect(told('answer').at(-1).choice).toBe('unanswered');
    await expect.poll(started().running).toEqual([]);
    expect([killed.profile, socketFolder, started().profile].filter(existsSync)).toEqual([]);
  },
);
