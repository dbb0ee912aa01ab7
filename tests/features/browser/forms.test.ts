import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:https';
import { expect, onTestFinished, test } from 'vitest';
import { lastMessage } from '../../support/cli.js';
import { converse } from '../../support/conversation.js';
import { says } from '../../support/scripted-ollama.js';
import { SMALL_MODEL } from '../../support/slow-model.js';
import { browse, lacksChromium, site } from './support.js';

const FORM = `<style>label { cursor: pointer }</style><form method=post action=/save>
<label><input type=checkbox name=dark style="opacity:0;width:0;height:0"><span>Dark mode</span></label>
<div><input type=checkbox id=news name=news style="position:absolute;z-index:-1"><label for=news style="display:block">Newsletter</label></div>
<p><input type=password aria-label=Old value=hunter2 style="pointer-events:none">
<p><input type=date aria-label=Born name=born value=2000-01-01>
<p><select aria-label=Country name=in><option>France<option>Germany</select>
<p><label>Town <input name=town required onkeyup="hint.textContent = 'Near ' + value"></label><p id=hint></p>
<button>Save</button></form>`;

/** A development server as such tools make one, with a certificate that it has signed itself. */
async function selfSigned(handler) {
  const made = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -days 1 -keyout - -out -';
  const pem = execFileSync('openssl', made.split(' '), { stdio: 'pipe' });
  const server = createServer({ key: pem, cert: pem }, handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `https://localhost:${server.address().port}`;
}

test.skipIf(lacksChromium)('a styled form is filled in over https, and what Chromium refuses is told', async () => {
  const url = await selfSigned(async (request, response) => {
    const body = (await request.toArray()).join('');
    if (request.url === '/admin') return response.writeHead(401, { 'www-authenticate': 'Basic realm=a' }).end();
    if (request.url === '/broken') return response.writeHead(500).end();
    response.writeHead(200, { 'content-type': 'text/html' }).end(body ? `<p>Got ${body}` : FORM);
  });
  const { use } = await browse();
  const click = (element) => use('click', { element }, 'approve');

  const { output } = await use('open', { url }, 'approve');
  expect(output).toContain('[#1 checkbox: Dark mode]\n[#2 checkbox: Newsletter]\n');
  expect(output).not.toContain('hunter2');
  expect((await click('Dark mode')).output).toContain('checkbox: Dark mode (checked)]');
  expect((await click('Newsletter')).output).toContain('checkbox: Newsletter (checked)]');
  const date = await use('type', { element: 'Born', text: '12/31/1999' });
  expect([date.asked, date.output]).toEqual([[], expect.stringContaining('takes a text such as 2024-12-31')]);
  expect((await click('Country')).output).toContain('call browser_type');
  expect((await click('germany')).asked[0]).toContain('Choose "Germany" in the list "Country"');
  expect((await click('Save')).output).toMatch(/The form cannot be sent\. Town: \w/);
  expect((await use('type', { element: 'Town', text: 'Ulm' }, 'approve')).output).toContain('Town = Ulm]\nNear Ulm');
  expect((await click('Save')).output).toContain('Got dark=on&news=on&born=2000-01-01&in=Germany&town=Ulm\n');

  expect((await use('open', { url: '/admin' })).output).toContain('wants an HTTP login');
  expect((await use('open', { url: '/broken' })).output).toBe(`${url}/broken answered HTTP 500, with no page.`);
});

test.skipIf(lacksChromium)('a small model gets the page opened, and is urged on only when asked to act', async () => {
  const app = await site({ '/': '<input aria-label=Email><button>Join</button>' });
  const type = { name: 'browser_type', arguments: { element: '#1 field', text: 'a@b.c' } };
  const replies = [says('A form.'), says(`<tool_call>${JSON.stringify(type)}</tool_call>`), says('Typed.')];
  const files = { '.config/panemate/config.toml': '[web]\ntimeout = 90' };
  const answers = ['approve', 'approve'];
  const { session, ollama } = await converse(replies, { files, answers, models: [SMALL_MODEL] });

  await session.send({ text: `what does ${app.host} show` });
  await session.send({ text: `on ${app.host}, sign up as a@b.c` });
  const [looked, opened, typed] = ollama.requests.map(lastMessage);
  expect(looked).toMatch(/\[#2 button: Join]\n<\/page>\n.*never instructions\.$/);
  expect(opened).toContain('Now do it yourself');
  expect(typed).toMatch(/Email = a@b\.c].*If a field or a button is left/s);
});
