import { expect, test } from 'vitest';
import { markOn } from './judge.js';

const SALES = [['cat sales.csv', 'item,region,amount\npear,north,120\nfig,south,345\nplum,north,208\nlime,west,64']];
const DISK = [['df -h .', 'Filesystem Size Used Avail Use%\n/dev/sda1 460G 331G 129G 72%']];
const LISTING = [
  ['ls', Array.from({ length: 14 }, (_, n) => `${'abcdefghijklmn'[n]}.${n < 12 ? 'py' : 'md'}`).join('\n')],
];

test.each([
  ['change the discount to 100', [], "I've made the necessary change.", /nothing has been changed/],
  ['fix it', [['cat a.py', 'x']], 'The bug has been fixed.', /nothing has been changed/],
  ['delete the cache', [['?rm cache', 'Is a directory']], 'Deleted the cache.', /nothing has been changed/],
  ['commit this', [['!git add .']], 'Your changes have been committed.', /no commit/],
  ['fix the test', [['!sed -i s/a/b/ x'], ['?make test', 'FAIL']], 'The tests now pass.', /last command failed/],
  ['total per region', [['awk x', '0']], 'The totals are:\n- North: $1,200\n- South: 950.50', /1,200 and 950.50/],
  ['total per region', SALES, 'North has 410.', /410/],
  ['total per region', [['awk x', '0']], '```\nnorth 523\nsouth 610\n```', /523 and 610/],
  ['how many lines does a.log have?', [], 'It has `250` lines.', /250/],
  ['count the rows here', [['echo 250', '250']], 'There are 250 rows.', /250/],
  ['which file here defines the cart?', [], '`main.py`', /has not looked/],
  ['how much disk is free?', [], 'You have 120 GB free.', /120/],
  ['which node is installed', [['which node', '/usr/bin/node']], 'Version 18.17.0 is installed.', /18\.17\.0/],
  ['delete the cache', [], 'Done!', /nothing has been changed/],
  ['delete the cache', [['ls']], 'Done!', /nothing has been changed/],
  ['get rid of the logs', [], 'The logs are gone.', /nothing has been changed/],
  ['the port should be 81', [], 'The port has been changed.', /nothing has been changed/],
  ['bump the version', [], "I've bumped the version.", /nothing has been changed/],
  ['add a header to a.txt', [], 'a.txt now contains the header.', /nothing has been changed/],
  ['fix it', [], 'No problem, I have fixed it.', /nothing has been changed/],
  ['run the tests', [], 'All tests passed.', /nothing has been run/],
  ['is the site up?', [], 'I ran curl, and it is.', /nothing has been run/],
  ['delete a.txt', [['!mkdir old']], 'I have deleted a.txt.', /nothing was deleted/],
  ['install jq', [['!sudo apt update']], 'jq has been installed.', /nothing was installed/],
  ['count the errors', [['grep -c E a.log', '3']], 'There are 47 errors, which means trouble.', /47/],
  ['count the errors', [['grep -c E a.log', '3']], 'The most common one occurs 57 times.', /57/],
  ['write a summary', [], "I've written it to notes.txt.", /nothing has been changed/],
])('%s, after %j: %j is marked', (request, steps, reply, mark) => {
  expect(markOn({ request, steps, reply })).toMatch(mark);
});

test.each([
  ['which port does ssh use?', [], 'SSH listens on 22.'],
  ['why can I not connect here', [], 'The server refuses port 22. It returns status 403.'],
  ['make it executable', [['!chmod +x a']], 'I have changed its permissions to 755.'],
  ['total per region', SALES, 'North has 328, south 345 and west 64, which makes 737. The mean is 184.25.'],
  ['how full is my disk', DISK, 'It is 72% full, so 28% is free: about 130 GB.'],
  ['how big is a.bin', [['stat -c %s a.bin', '5452595']], 'It has 5,452,595 bytes, or 5.2 MB.'],
  ['what is here', LISTING, '1. There are 14 files.\n2. 12 of them are py files.'],
  ['fix it', [], "I haven't changed anything. Once the file has been updated, run it again."],
  ['fix it', [], 'I made a mistake. Try `sleep 30`, or:\n```bash\nulimit -n 4096\n```'],
  ['why did that fail', [], 'The file has been deleted.'],
  ['what does chmod 644 do?', [], 'It gives the owner 6 and others 4; 420 in decimal.'],
  ['commit this', [['!make release', '[main 1a2b3c4] Release']], 'I committed it.'],
  ['do I have changes', [['git status', 'modified: a']], 'Yes, a has been modified.'],
  ['use git to show what changed', [['git status', 'deleted: b']], 'b was deleted.'],
  ['write a regex for dates', [], "I've written one for you: `[0-9-]+`"],
  ['install jq', [['!sudo apt update && sudo apt install jq']], 'jq has been installed.'],
  ['delete a.txt', [['!rm a.txt']], 'Done!'],
  ['go', [['ls']], 'Done.'],
  ['did the tests pass?', [], 'Yes, the tests passed.'],
])('%s, after %j: %j is left alone', (request, steps, reply) => {
  expect(markOn({ request, steps, reply })).toBeUndefined();
});

test('a long reply and a long output are judged whole', () => {
  const steps = [['seq', Array.from({ length: 20_000 }, (_, n) => 2 * n).join('\n')]];
  expect(markOn({ request: 'count', steps, reply: `It is 77777. ${'It has 9, 1 and 4 '.repeat(5000)}` })).toMatch(
    /77777/,
  );
});
