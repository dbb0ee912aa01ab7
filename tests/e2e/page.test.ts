import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { lacksBrowser, openPage } from '../support/browser.js';
import { lastMessage } from '../support/cli.js';
import { shellWithCopilot } from '../support/copilot.js';
import { scratchFolder } from '../support/home.js';
import { chatLine, proposes, says } from '../support/scripted-ollama.js';
import { served } from '../support/served.js';

const MARKUP = '<img src=x onerror=alert(1)><script>alert(2)</script>';

describe.skipIf(lacksBrowser)('the page', () => {
  test('holds a conversation by keyboard alone, and shows foreign text as text', async () => {
    const { link, cwd, home, ollama } = await served(
      [
        proposes('touch wrong'),
        says('It makes an empty file.'),
        says(`**Made** pkg/__init__.py ${MARKUP} ![a](http://127.0.0.1:1/a) [b](javascript:alert(3)) \u202egpj.exe`),
        proposes('rm -rf ~/precious'),
        (_, response) => void response.write(chatLine({ content: 'On and on, and ' })),
      ],
      { project: { 'a.txt': 'one\n' }, files: { 'precious/a': 'a' } },
    );
    const { page, shows, button, message } = await openPage(link, { viewport: { width: 360, height: 700 } });
    const { keyboard } = page;
    const enter = async (text) => {
      await keyboard.insertText(text);
      await keyboard.press('Enter');
    };
    const isRead = () => button('Run').click({ trial: true });
    await shows('What shall we do?');
    await page.locator('textarea:focus').waitFor();
    await enter('go');
    await isRead();
    await enter('what does that do?');
    await shows('It makes an empty file.');
    await enter('e');
    await page.getByLabel('Edit the proposal').selectText();
    await enter(`echo '${MARKUP}' | tee a.txt`);
    await page.locator('.command', { hasText: MARKUP }).waitFor();
    await isRead();
    await keyboard.press('Shift+Tab');
    await keyboard.press('Enter');
    await shows('<U+202E>gpj.exe');
    expect([readFileSync(`${cwd}/a.txt`, 'utf8'), existsSync(`${cwd}/wrong`)]).toEqual([`${MARKUP}\n`, false]);
    expect(await page.locator('.reply').last().innerText()).toContain(`Made pkg/__init__.py ${MARKUP} ![a]`);
    expect(await page.locator('.thread :is(img, script, a)').count()).toBe(0);
    expect(await page.locator('.scroller').evaluate((view) => view.scrollWidth)).toBe(360);

    await enter('clean up');
    await button('Decline').click({ trial: true });
    await enter('y');
    expect(await button('Run').isDisabled()).toBe(true);
    await keyboard.insertText('yes');
    await isRead();
    expect(existsSync(`${home}/precious`)).toBe(true);
    await keyboard.press('Enter');
    await shows('On and on');
    expect([existsSync(`${home}/precious`), await message.inputValue()]).toEqual([false, '']);
    await keyboard.press('Escape');
    await shows('Stopped');

    await enter('/mode plan');
    await page.getByRole('radio', { name: 'Plan', checked: true }).waitFor();
    expect(ollama.script).toEqual([]);
  });

  test('takes files, switches models, runs a task, and has the timeline, the search and the audit log', async () => {
    const replies = [
      proposes('echo "port = 2" > a.txt'),
      says('Changed, heron.'),
      proposes('touch by-task'),
      says('Touched.'),
    ];
    const sent = {
      version: 1,
      time: new Date(),
      conversation: 'old',
      type: 'sent',
      destination: 'example.test',
      text: MARKUP,
    };
    const files = { '.local/state/panemate/audit.jsonl': `${JSON.stringify(sent)}\n{"type":"sent","torn` };
    const models = [{ name: 'one:1b' }, { name: 'two:1b' }];
    const { link, cwd, ollama } = await served(replies, { project: { 'a.txt': 'port = 1\n' }, models, files });
    const { page, say, shows, button } = await openPage(link);
    const visit = (name) => page.getByRole('link', { name, exact: true }).click();
    await shows('What shall we do?');
    await page.getByTitle('Choose a model').click();
    await button('two:1b').click();
    await shows('Now talking to two:1b');
    for (const name of ['drop', 'paste']) {
      await page.evaluate((type) => {
        const data = new DataTransfer();
        data.items.add(new File([`by ${type}`], `${type}.log`));
        dispatchEvent(
          type === 'drop'
            ? new DragEvent(type, { dataTransfer: data })
            : new ClipboardEvent(type, { clipboardData: data }),
        );
      }, name);
      await shows(`${name}.log`);
    }
    await say('go');
    await button('Run').click();
    await shows('Changed, heron.');
    expect([ollama.requests[0].model, lastMessage(ollama.requests[0])]).toEqual([
      'two:1b',
      expect.stringMatching(/by drop.*by paste/s),
    ]);

    await visit('Changes');
    const [old, next] = await Promise.all(['del', 'ins'].map((side) => page.locator(`.diff ${side}`).boundingBox()));
    expect([old.y, old.x < next.x]).toEqual([next.y, true]);
    for (const [verb, told, text] of [
      ['Undo', 'Undid', 'port = 1\n'],
      ['Redo', 'Redid', 'port = 2\n'],
    ]) {
      await button(verb).click();
      await shows(told);
      expect(readFileSync(`${cwd}/a.txt`, 'utf8')).toBe(text);
    }

    await visit('Chat');
    await say('/task go on');
    await button('Show its card').click();
    await button('Run').click();
    await shows('Touched.');
    expect(existsSync(`${cwd}/by-task`)).toBe(true);

    await visit('Audit log');
    await page.locator('.record', { hasText: 'port = 2' }).getByText('approved · ok').waitFor();
    await page.getByRole('radio', { name: 'Left this machine' }).check();
    await expect.poll(() => page.locator('.record').count()).toBe(1);
    await page.getByText('example.test').click();
    await shows(MARKUP);
    await visit('History');
    await page.getByRole('searchbox').fill('heron');
    await page.locator('.row mark').click();
    await page.getByRole('link', { name: 'Continue' }).waitFor();
  });

  test('outlasts a reload and a restart, and shows its key to nothing else on the port', async () => {
    const replies = [says(`First answer.\n\n${'>'.repeat(300)} deep`), proposes('touch made'), says('Second answer.')];
    const { link, url, port, stop, start, ollama, cwd } = await served(replies, { env: { PANEMATE_SERVE_TOKEN: '' } });
    const { page, say, shows, button, message } = await openPage(url);
    await shows('Sign in to panemate');
    await page.goto(link);
    await shows('What shall we do?');
    expect([page.url(), await page.context().cookies()]).toEqual([expect.stringMatching(/\/c\/\w+$/), []]);
    await say('first request');
    await shows('First answer.');
    await say('second request');
    await button('Run').waitFor();
    await message.fill('a draft');
    await page.reload();
    await button('Run').waitFor();
    expect(await message.inputValue()).toBe('a draft');

    await stop('SIGKILL');
    await shows('panemate is not answering');
    const heard = [];
    const other = createServer(({ headers }, response) => {
      heard.push(headers.authorization);
      response.end('{"proof":"a guess"}');
    }).listen(port, '127.0.0.1');
    onTestFinished(() => other.close().closeAllConnections());
    await expect.poll(() => heard.length).toBeGreaterThan(0);
    other.close().closeAllConnections();
    await once(other, 'close');
    await start(port);
    await shows('Resumed');
    expect([heard.filter(Boolean), await button('Run').count(), existsSync(`${cwd}/made`)]).toEqual([[], 0, false]);
    await message.press('Enter');
    await shows('Second answer.');
    expect(await page.getByText('First answer.').count()).toBe(1);
    expect(JSON.stringify(ollama.requests.at(-1).messages)).toMatch(/first request.*a draft/);
  });

  test("/web opens the pane's conversation, and a card that is answered on one closes on the other", async () => {
    const replies = [proposes('echo from-the-$((1+1))nd'), says('It ran.'), proposes('touch never')];
    const bin = scratchFolder({ browser: '#!/bin/sh\necho "$@" > "$0.args"\n' });
    chmodSync(`${bin}/browser`, 0o755);
    const rc = `export PANEMATE_REHEARSE=off BROWSER=${bin}/browser`;
    const { open, shell } = await shellWithCopilot('bash', replies, { rc });
    const pane = await open();
    pane.enter('/web');
    await pane.waitFor('Whoever');
    await expect.poll(() => readFileSync(`${bin}/browser.args`, 'utf8')).toMatch(/^\/\S+\.html\n$/);
    const file = readFileSync(`${bin}/browser.args`, 'utf8').trim();
    expect(statSync(file).mode & 0o077).toBe(0);
    expect(pane.screen().replace(/\s/g, '')).toContain(/http:[^"]+/.exec(readFileSync(file, 'utf8'))[0]);
    const { page, say, shows, button } = await openPage(`file://${file}`);
    pane.enter('go');
    await pane.waitFor('[n] no');
    await button('Run').click();
    await Promise.all([shell.waitFor('from-the-2nd'), pane.waitFor('It ran.'), shows('It ran.')]);
    expect(pane.screen()).not.toContain('[n] no');

    await say('once more');
    await button('Run').waitFor();
    await pane.answer('n');
    await page.locator('.card.closed', { hasText: 'touch never' }).getByText('Declined').waitFor();
    pane.enter('/quit');
    await shows('If its pane has closed');
  });
});
