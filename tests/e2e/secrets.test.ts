import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shellWithCopilot } from '../support/copilot.js';
import { missing } from '../support/programs.js';
import { scriptedGemini } from '../support/scripted-gemini.js';
import { says } from '../support/scripted-ollama.js';
import { KEY } from '../support/scripted-service.js';

const VALUE = 'heron over the weir';

test.skipIf(missing('tmux', 'bash'))(
  'a value that the local model saw without its name is withheld when the conversation moves to the cloud',
  async () => {
    const gemini = await scriptedGemini([says('Cloud words.')]);
    const rc = `export GOOGLE_GEMINI_BASE_URL=${gemini.url} GEMINI_API_KEY=${KEY}`;
    const { shell, home, ollama, open } = await shellWithCopilot('bash', [says('Local words.')], { rc });
    writeFileSync(join(home, 'app.yaml'), `env:\n- name: DB_PW\n  value: ${VALUE}\n`);
    const pane = await open();
    shell.enter('tail -n 1 ~/app.yaml');
    await shell.waitFor(VALUE);
    pane.enter('first question');
    await pane.waitFor('Local words.');
    expect(JSON.stringify(ollama.requests)).toContain(VALUE);
    pane.enter('/model gemini');
    await pane.waitFor('[y] send');
    await pane.answer('y');
    await pane.waitFor('Now talking to');
    pane.enter('second question');
    await pane.waitFor('Cloud words.');
    expect(JSON.stringify(gemini.requests)).toMatch(/value: REDACTED_/);
    expect(JSON.stringify(gemini.requests)).not.toContain('heron');
  },
);
