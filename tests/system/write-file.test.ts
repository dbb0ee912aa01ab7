import {
  chmodSync,
  chownSync,
  linkSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readAttributes, writeAttributes } from '../../src/system/attributes.js';
import { writeWhole } from '../../src/system/write-file.js';
import { scratchFolder } from '../support/home.js';
import { ROOT } from '../support/programs.js';
import { script } from '../support/script.js';

const read = (path: string): string => readFileSync(path, 'utf8');
const modeOf = (path: string): number => statSync(path).mode & 0o7777;
/** `user::rw- user:4321:rw- group::r-- mask::rw- other::---`, as Linux stores it. */
const ACL = Buffer.from(
  '0200000001000600ffffffff02000600e110000004000400ffffffff10000600ffffffff20000000ffffffff',
  'hex',
);

test('a private file and its new folders are closed to others, also where it was open', async () => {
  const path = join(scratchFolder(), 'a/b/keys');
  await writeWhole(path, 'one', { isPrivate: true });
  expect([read(path), modeOf(path), modeOf(join(path, '../..'))]).toEqual(['one', 0o600, 0o700]);
  chmodSync(path, 0o644);
  await writeWhole(path, '', { isPrivate: true });
  expect([read(path), modeOf(path)]).toEqual(['', 0o600]);
});

test.each([0o666, 0o640, 0o4755])('mode %o and the owner are kept', async (mode) => {
  const path = join(scratchFolder({ f: 'old' }), 'f');
  if (process.getuid?.() === 0) chownSync(path, 4321, 4322);
  chmodSync(path, mode);
  const { uid, gid } = statSync(path);
  await writeWhole(path, 'new');
  expect([read(path), modeOf(path), statSync(path).uid, statSync(path).gid]).toEqual(['new', mode, uid, gid]);
});

test('symbolic links, dangling ones too, and hard links lead to the new text', async () => {
  const folder = scratchFolder({ real: 'old text' });
  const at = (name: string): string => join(folder, name);
  symlinkSync('real', at('soft'));
  symlinkSync('later/file', at('dangling'));
  linkSync(at('real'), at('hard'));
  await writeWhole(at('soft'), 'new');
  await writeWhole(at('dangling'), 'made');
  expect(['real', 'hard', 'later/file'].map((name) => read(at(name)))).toEqual(['new', 'new', 'made']);
  expect(['soft', 'dangling'].map((name) => lstatSync(at(name)).isSymbolicLink())).toEqual([true, true]);
});

test.runIf(process.platform === 'linux')(
  "an ACL and attributes are kept, and the folder's are not gained",
  async ({ skip }) => {
    const folder = scratchFolder({ shared: 'old', plain: 'old' });
    const attributes = { 'system.posix_acl_access': ACL.toString('base64'), 'user.origin': btoa('a site') };
    skip(writeAttributes(join(folder, 'shared'), attributes).length > 0, 'this file system has no ACLs');
    writeAttributes(folder, { 'system.posix_acl_default': ACL.toString('base64') });
    for (const path of ['shared', 'plain'].map((name) => join(folder, name))) {
      const before = [readAttributes(path), modeOf(path)];
      await writeWhole(path, 'new');
      expect([readAttributes(path), modeOf(path), read(path)]).toEqual([...before, 'new']);
    }
  },
);

test('what is not an ordinary file is never replaced', async () => {
  await expect(writeWhole(scratchFolder(), 'text')).rejects.toThrow('not an ordinary file');
});

test('a write that runs out of room leaves the old file, and no draft', async () => {
  const start = script(`import { writeWhole } from './src/system/write-file.js';
    writeWhole(process.argv[2], 'n'.repeat(50_000)).then(() => console.log('written'), (error) => console.log(error.code));`);
  const folder = scratchFolder({ alone: 'old', linked: 'old', large: 'o'.repeat(60_000) });
  linkSync(join(folder, 'linked'), join(folder, 'linked2'));
  linkSync(join(folder, 'large'), join(folder, 'large2'));
  const contents = () => readdirSync(folder).map((name) => [name, read(join(folder, name))]);
  const before = contents();
  for (const name of ['alone', 'linked', 'large', 'new']) {
    expect(await start([join(folder, name)], { maxBlocks: '8' }).ended).toBe('EFBIG');
  }
  expect(contents()).toEqual(before);
});

test('a writer that is killed leaves a whole file, and the next one removes its draft', async () => {
  const start = script(`import { writeWhole } from './src/system/write-file.js';
    (async () => { for (;;) for (const letter of 'ab') await writeWhole(process.argv[2], letter.repeat(4e6)); })();`);
  const folder = scratchFolder({ f: 'a'.repeat(4e6) });
  const { child, ended } = start([join(folder, 'f')]);
  await expect.poll(() => readdirSync(folder).length, { interval: 1 }).toBe(2);
  child.kill('SIGKILL');
  await ended;
  expect(['a', 'b'].some((letter) => read(join(folder, 'f')) === letter.repeat(4e6))).toBe(true);
  writeFileSync(join(folder, `.panemate-${child.pid}-1b0.0badc0de`), '');
  await writeWhole(join(folder, 'f'), 'new');
  expect(readdirSync(folder)).toEqual(['f']);
});

test("the bundle leaves out the library's signal handlers, which would double a Ctrl-C", () => {
  const packages = read(join(ROOT, 'dist/THIRD-PARTY-NOTICES.txt'));
  expect([/^atomically \d/m.test(packages), /^when-exit \d/m.test(packages)]).toEqual([true, false]);
});
