import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { conversionFor } from '../../src/convert/proposal.js';
import { commandLine } from '../support/cli.js';
import { converse } from '../support/conversation.js';
import { scratchFolder, writeFiles } from '../support/home.js';
import { painted } from '../support/images.js';
import { missing, SHELLS } from '../support/programs.js';
import { calls, says } from '../support/scripted-ollama.js';

const png = await (await painted(64, 48)).png().toBuffer();
const answerOf = ({ of }) => of('text').at(-1)?.text;
const yes = { yes: true };

describe.skipIf(missing('convert', ...SHELLS))('pictures', () => {
  test.each(SHELLS)('of any name are converted in %s', async (program) => {
    const cwd = scratchFolder();
    const stems = ['a b', "it's", '-x', '50%d', '$(c)', 'é;ü', 'png:d'];
    writeFiles(cwd, Object.fromEntries(stems.map((stem) => [`${stem}.png`, png])));
    const facts = {
      program,
      cwd,
      environment: { ...process.env, HOME: scratchFolder() },
      aliases: new Map(),
      functions: new Set(),
    };
    for (const request of ['resize the pngs to 32px wide', "convert it's.png and -x.png to jpg"])
      execFileSync(program, ['-c', conversionFor(request, facts).answer.command], { cwd, env: facts.environment });
    expect(readdirSync(join(cwd, 'resized')).sort()).toEqual(stems.map((stem) => `${stem}.png`).sort());
    expect(await sharp(join(cwd, 'resized/a b.png')).metadata()).toMatchObject({ width: 32, height: 24 });
    expect(await sharp(join(cwd, "it's.jpg")).metadata()).toMatchObject({ format: 'jpeg', width: 64 });
  });

  test('take one card and no model, and a damaged one is named', async () => {
    const user = await converse([], { project: { 'a.png': png, 'b.png': 'cut', 'c.png': png }, answers: ['approve'] });
    expect(await user.session.send({ text: 'turn these into JPEGs' })).toBe('complete');
    expect(user.cards()).toMatchObject([{ risk: 'change', warnings: [] }]);
    expect(answerOf(user)).toMatch(/^Made a\.jpg, c\.jpg \(.*\)\. Could not convert b\.png\.$/);
    expect(user.ollama.requests).toEqual([]);
  });

  test.each([
    ['brighten a.png', 'needs_approval'],
    ["brighten a.png, and don't overwrite it", 'needs_approval'],
    ['brighten a.png in place', 'complete'],
  ])("under --yes, a model's overwriting command for: %s", async (text, reason) => {
    const replies = [calls('run_command', { command: 'convert a.png -negate a.png' }), says('Done.')];
    const user = await converse(replies, { project: { 'a.png': png }, flags: yes });
    expect(await user.session.send({ text })).toBe(reason);
    expect(user.cards()[0].warnings).toEqual(['It overwrites a.png.']);
    expect(readFileSync(join(user.cwd, 'a.png')).equals(png)).toBe(reason === 'needs_approval');
  });

  test('a size that cannot be met is owned up to', async () => {
    const user = await converse([], {
      project: { 'a.png': await (await painted(900, 900)).png().toBuffer() },
      flags: yes,
    });
    await user.session.send({ text: 'get a.png under 1 KB' });
    expect(answerOf(user)).toContain('Still over 1 kB: a.jpg.');
  });

  test('a PNG shrinks by its colours, and one that cannot is named', async () => {
    const noise = { type: 'gaussian', mean: 128, sigma: 40 };
    const grainy = await sharp({ create: { width: 99, height: 99, channels: 3, background: 'red', noise } })
      .png()
      .toBuffer();
    const user = await converse([], {
      project: { 'a.png': grainy, 'b.png': await sharp(png).resize(1, 1).png().toBuffer() },
      flags: yes,
    });
    await user.session.send({ text: 'shrink the pngs' });
    expect(answerOf(user)).toMatch(/No smaller than before: small\/b\.png\.$/);
  });

  test('one that comes with the request is not taken for a file in the folder', async () => {
    const user = await converse([says('Save it first.')], { project: { 'a.png': png }, flags: yes });
    await user.session.send({ text: 'turn this into a jpg', attachments: [{ kind: 'picture', name: 'b', data: png }] });
    expect([answerOf(user), user.cards()]).toEqual(['Save it first.', []]);
  });

  test('a file that appears while the card is open brings a new card', async () => {
    const appear = () => {
      writeFileSync(join(user.cwd, 'a.jpg'), 'mine');
      return 'approve';
    };
    const user = await converse([], { project: { 'a.png': png }, answers: [appear, 'decline'] });
    await user.session.send({ text: 'a.png to jpg' });
    expect(user.cards()[1].warnings).toContain('It overwrites a.jpg.');
    expect(readFileSync(join(user.cwd, 'a.jpg'), 'utf8')).toBe('mine');
  });

  test('`cmd` needs no model for one, and warns of a command that overwrites', async () => {
    const { run, ollama } = await commandLine([says('```bash\nconvert a.png -negate a.png\n```')], {
      files: { 'a.png': png },
    });
    expect((await run(['cmd', 'a.png as webp'])).stdout).toMatch(/^(convert|magick) a\.png -auto-orient a\.webp\n$/);
    expect(ollama.requests).toEqual([]);
    expect((await run(['cmd', 'invert a.png'])).stderr).toContain('It overwrites a.png.');
  });
});

describe.skipIf(missing('pandoc'))('a document', () => {
  test('that was last named is "it", and a result that exists is kept', async () => {
    const project = { 'My notes.md': '# Grüße\n', 'other.md': 'x', 'My notes.docx': 'mine' };
    const user = await converse([says('A greeting.')], { project, flags: yes });
    await user.session.send({ text: 'what is My notes.md about?' });
    await user.session.send({ text: 'turn it into a Word document' });
    expect(answerOf(user)).toMatch(/^Made My notes-2\.docx /);
    expect(execFileSync('pandoc', ['My notes-2.docx', '-t', 'plain'], { cwd: user.cwd, encoding: 'utf8' })).toBe(
      'Grüße\n',
    );
    expect(readFileSync(join(user.cwd, 'My notes.docx'), 'utf8')).toBe('mine');
  });

  test('with a wish that the host does not know goes to the model, with a command to adapt', async () => {
    const user = await converse([says('Well.')], { project: { 'a.md': '# A' } });
    await user.session.send({ text: 'convert a.md to html with a table of contents' });
    expect(user.ollama.requests[0].messages.at(-1).content).toContain('pandoc a.md -s -o a.html');
  });
});

test.skipIf(missing('ffmpeg'))('a video of odd sides becomes an MP4, a GIF and an MP3', async () => {
  const user = await converse([], { project: {}, flags: yes });
  const sources = '-v error -f lavfi -i testsrc=65x49:d=0.3 -f lavfi -i sine=d=0.3 -c:v mjpeg';
  execFileSync('ffmpeg', [...sources.split(' '), 'my clip.avi'], { cwd: user.cwd });
  for (const text of ['my clip.avi to mp4', 'make a gif of my clip.avi', 'extract the audio from my clip.avi'])
    expect(await user.session.send({ text })).toBe('complete');
  expect(user.of('text').map(({ text }) => /^Made my clip\.(\w+) /.exec(text)?.[1])).toEqual(['mp4', 'gif', 'mp3']);
});
