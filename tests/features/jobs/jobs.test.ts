import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { missingImport } from '../../../src/features/jobs/edit/missing-import.js';
import { missingMark } from '../../../src/features/jobs/edit/missing-mark.js';
import { completed, sparingFolder, stepsIn, withNamesQuoted } from '../../../src/features/jobs/plan/steps.js';
import { lastMessage } from '../../support/cli.js';
import { xlsx } from '../../support/documents.js';
import { missing } from '../../support/programs.js';
import { proposes, says } from '../../support/scripted-ollama.js';
import { REPOSITORY, withSmallModel, writes } from './support.js';

const adding = (sign) => `function add(a, b) {\n  return a ${sign} b;\n}`;
const BROKEN = {
  'sum.js': `${adding('-')}\nexports.add = add;\n`,
  'test.js': "require('assert').equal(require('./sum.js').add(2, 3), 5);\n",
};

describe('a fix', () => {
  test('goes on until the command passes, in requests that only grow, and can be undone', async () => {
    const replies = [
      writes('js', adding('-')),
      writes('js', adding('*')),
      writes('diff', '- return a * b;\n+ return a + b;'),
    ];
    const { conversation, ollama, userRuns, read, answer, of, slash } = await withSmallModel(BROKEN, replies);
    userRuns('node test.js');
    expect(await conversation.send('fix it')).toBe('complete');
    expect(lastMessage(ollama.requests[0])).toMatch(/return a - b;[\s\S]*fix it\nThe test is right/);
    expect(JSON.stringify(ollama.requests)).not.toContain('node:internal/modules');
    for (const [index, { messages }] of ollama.requests.slice(0, -1).entries())
      expect(ollama.requests[index + 1].messages.slice(0, messages.length)).toEqual(messages);
    expect(read('sum.js')).toBe(BROKEN['sum.js'].replace('-', '+'));
    expect([of('text').length, answer()]).toEqual([1, 'Edited sum.js. `node test.js` now passes.']);
    expect(await slash('/diff task')).toContain('+  return a + b;');
  });

  test("runs the command first when it has not seen it fail, and does not take the model's word", async () => {
    const claims = says(`Fixed, it passes now.\n\`\`\`js\n${adding('-')}\n\`\`\``);
    const { conversation, answer, of } = await withSmallModel(BROKEN, Array(4).fill(claims));
    await conversation.send('`node test.js` fails, fix it');
    expect(answer()).toMatch(/^`node test.js` still fails\. Nothing is changed\./);
    expect(of('text')).toHaveLength(1);
  });

  test('takes back an edit that did not help, and applies none that deletes a function', async () => {
    const deletes = writes('diff', adding('-').replace(/^/gm, '-'));
    const replies = [writes('js', adding('*')), deletes, writes('js', adding('*')), says('I see no bug.')];
    const { conversation, userRuns, read, answer, cards } = await withSmallModel(BROKEN, replies);
    userRuns('node test.js');
    await conversation.send('fix it');
    expect(cards().map(({ proposal }) => proposal.kind)).toEqual(['edit', 'command', 'edit']);
    expect([read('sum.js'), answer()]).toEqual([BROKEN['sum.js'], expect.stringContaining('Nothing is changed.')]);
  });

  test('takes back an edit that only led to another error', async () => {
    const replies = [writes('diff', '- return a - b;\n+ return a.plus(b);'), ...Array(3).fill(says('No idea.'))];
    const { conversation, userRuns, read } = await withSmallModel(BROKEN, replies);
    userRuns('node test.js');
    expect([await conversation.send('fix it'), read('sum.js')]).toEqual(['complete', BROKEN['sum.js']]);
  });

  test('brings in a name of the standard library with no model', async () => {
    const { conversation, userRuns, answer } = await withSmallModel({ 'a.js': 'console.log(os.EOL);\n' }, []);
    userRuns('node a.js');
    await conversation.send('fix it');
    expect(answer()).toBe('Edited a.js. `node a.js` now passes.');
  });

  test.each([
    ['a.c', "error: call to undeclared library function 'strlen' with", '#include <string.h>'],
    ['a.c', 'error: ‘INT_MAX’ undeclared (first use', '#include <limits.h>'],
    ['a.c', 'error: implicit declaration of function ‘mine’', undefined],
    ['a.py', "NameError: name 'math' is not defined", 'import math'],
    ['a.py', "NameError: name 'time' is not defined", undefined],
  ])('in %s, "%s" lacks %s', (path, output, line) => {
    expect(missingImport(output, { path, lines: ['math.pi * time'] })?.after[0]).toBe(line);
  });

  test.each([
    ['a.c', 'a.c:3:3: error: expected ‘,’ or ‘;’ before ‘f’', 'int n = 3\n\nf(n);', 'int n = 3;\n\nf(n);'],
    ['a.c', 'a.c:2:5: error: expected ‘;’ before ‘}’ token', 'g();\nf(n)\n}', 'g();\nf(n);\n}'],
    ['a.c', "a.c:2:5: error: expected ';' after expression", 'if (n)\nf(n)', 'if (n)\nf(n);'],
    ['A.java', "A.java:1: error: ';' expected", 'f(n)', 'f(n);'],
    ['a.py', 'File "a.py", line 1\n  if n\n  ^\nSyntaxError: expected \':\'', 'if n', 'if n:'],
    ['a.c', "a.c:1:5: error: expected ';' after expression", 'f(n) // why', undefined],
    ['a.json', '', '{\n"a": [\n1,\n]\n"b": "x,"\n}', '{\n"a": [\n1\n],\n"b": "x,"\n}'],
    ['a.json', '', '{\n"a": oops\n}', undefined],
    ['a.c', 'a.c:1:5: error: expected expression', 'f(n)', undefined],
  ])('in %s, %j lacks a mark', (path, output, before, after) => {
    expect(missingMark(output, { path, lines: before.split('\n') })?.after.join('\n')).toBe(after);
  });

  test.each([
    ['a module that has moved', { 'a.js': "require('./b');\n", 'lib/b.js': '1;\n' }, 'a.js'],
    ['a module that has a new name', { 'a.js': "require('./slug');\n", 'slugify.js': '1;\n' }, 'a.js'],
    ['a comma in JSON', { 'a.js': "require('./b.json');\n", 'b.json': '{\n  "a": 1\n  "b": 2\n}\n' }, 'b.json'],
  ])('mends %s with no model', async (_, project, edited) => {
    const { conversation, userRuns, answer } = await withSmallModel(project, []);
    userRuns('node a.js');
    await conversation.send('fix it');
    expect(answer()).toBe(`Edited ${edited}. \`node a.js\` now passes.`);
  });

  test('calls no syntax error a test, and runs nothing again for a comment', async () => {
    const replies = [writes('js', 'f(1)); // looks fine'), writes('js', 'console.log(1);')];
    const { conversation, userRuns, ollama, of, answer } = await withSmallModel({ 'a.js': 'f(1));\n' }, replies);
    userRuns('node a.js');
    await conversation.send('fix it');
    expect(lastMessage(ollama.requests[0])).toMatch(/Unexpected token[\s\S]*fix it\nName the bug/);
    expect([of('tool_call').length, answer()]).toEqual([2, 'Edited a.js. `node a.js` now passes.']);
  });

  test('mends a name that is a slip from another with no model', async () => {
    const project = { 'a.js': 'const spent = 2;\nconsole.log(spend);\n' };
    const { conversation, userRuns, read } = await withSmallModel(project, []);
    userRuns('node a.js');
    await conversation.send('fix it');
    expect(read('a.js')).toContain('log(spent)');
  });

  test('takes no edit that only declares a misspelt name', async () => {
    const project = { 'a.js': 'const rates = 2;\nconsole.log(rate);\n' };
    const replies = ['let rate; console.log(rate);', 'console.log(rates);'].map((line) =>
      writes('diff', `-console.log(rate);\n+${line}`),
    );
    const { conversation, userRuns, read, ollama } = await withSmallModel(project, replies);
    userRuns('node a.js');
    await conversation.send('fix it');
    expect(lastMessage(ollama.requests[1])).toContain('a misspelling of rates');
    expect(read('a.js')).toBe('const rates = 2;\nconsole.log(rates);\n');
  });

  test("runs the user's own command again as they wrote it", async () => {
    const command = 'find . -maxdepth 0 -size +1KB; node test.js';
    const { conversation, userRuns, cards } = await withSmallModel(BROKEN, [writes('js', adding('+'))]);
    userRuns(command);
    await conversation.send('fix it');
    expect(cards().at(-1).proposal.command).toBe(command);
  });

  test('stops at a declined edit', async () => {
    const job = await withSmallModel(BROKEN, [writes('js', adding('+'))], { answers: ['decline'] });
    job.userRuns('node test.js');
    expect(await job.conversation.send('fix it')).toBe('declined');
    expect([job.read('sum.js'), job.cards().length]).toEqual([BROKEN['sum.js'], 1]);
  });
});

describe('an edit', () => {
  const FILES = { 'app.json': '\ufeff{\r\n  "port": 80,\r\n  "host": "a"\r\n}' };
  const REQUEST = 'set the port in app.json to 81';

  test('keeps how the file was saved, and a syntax error never reaches it', async () => {
    const replies = [writes('json', '"port": "81'), writes('json', '"port": 81,')];
    const { conversation, read, cards, answer } = await withSmallModel(FILES, replies);
    await conversation.send(REQUEST);
    expect([read('app.json'), cards().length, answer()]).toEqual([
      FILES['app.json'].replace('80', '81'),
      1,
      'Edited app.json.',
    ]);
  });

  test.each([
    ['a call', proposes('cp app.json made')],
    ['a command in a block', writes('bash', 'cp app.json made')],
  ])('takes the ordinary loop when the model replies with %s', async (_, reply) => {
    const { conversation, cwd, answer, ollama } = await withSmallModel(FILES, [reply, says('Copied.')]);
    await conversation.send(REQUEST);
    expect([existsSync(join(cwd, 'made')), answer(), ollama.requests.length]).toEqual([true, 'Copied.', 2]);
  });

  test.each([
    ['a larger model', { models: undefined }],
    ['tools that the user chose', { flags: { tools: 'run_command,read_file' } }],
    ['plan mode', { flags: { mode: 'plan' } }],
  ])('is not led with %s', async (_, options) => {
    const { conversation, ollama } = await withSmallModel(FILES, [says('Which one?')], options);
    await conversation.send(REQUEST);
    expect(lastMessage(ollama.requests[0]).endsWith(REQUEST)).toBe(true);
  });

  test('that removes something deletes no function besides', async () => {
    const [first, last] = ['def f():\n    return 1\n', 'def h():\n    return 3'];
    const whole = `${first}\ndef g():\n    return 2\n\n${last}\n`;
    const replies = [writes('python', `${first}\n${last}`), writes('python', whole)];
    const { conversation, read } = await withSmallModel({ 'a.py': whole.replace('\n', '\n    print(0)\n') }, replies);
    await conversation.send('remove the print from a.py');
    expect(read('a.py')).toBe(whole);
  });

  test('is sent back when it removes only one of the calls, and "keep" is no second order', async () => {
    const text = (...calls) => `function f() {\n${calls.map((call) => `  console.${call};\n`).join('')}}`;
    const replies = [writes('js', text('log(1)', 'error(2)')), writes('js', text('error(2)'))];
    const { conversation, read, answer } = await withSmallModel(
      { 'a.js': `${text('log(1)', 'error(2)', 'log(3)')}\n` },
      replies,
    );
    await conversation.send('remove the console.logs in a.js, keep the console.error');
    expect([read('a.js'), answer()]).toEqual([`${text('error(2)')}\n`, 'Edited a.js.']);
  });

  test.each([
    ['a.ini', '[web]\nwait = 3\n\n[db]\nwait = 3\n', '[db]\nwait = 9', '[web]\nwait = 3\n\n[db]\nwait = 9\n'],
    ['a.yml', 'db:\n  wait: 3\nweb:\n  wait: 3\n', 'db:\n  wait: 9', 'db:\n  wait: 9\nweb:\n  wait: 3\n'],
  ])('of one section of %s shows no other that has the key', async (name, before, reply, after) => {
    const { conversation, read, ollama } = await withSmallModel({ [name]: before }, [writes('text', reply)]);
    await conversation.send(`in ${name} set the db wait to 9`);
    expect([read(name), lastMessage(ollama.requests[0]).includes('web')]).toEqual([after, false]);
  });

  test('is sent back when it deletes what was to be commented out', async () => {
    const replies = [writes('sh', 'echo c\necho b'), writes('sh', '# echo a\necho b')];
    const { conversation, read } = await withSmallModel({ 'a.sh': 'echo a\necho b\n' }, replies);
    await conversation.send('comment out the first echo in a.sh');
    expect(read('a.sh')).toBe('# echo a\necho b\n');
  });

  test('of a file that holds one number replaces it', async () => {
    const { conversation, read } = await withSmallModel({ VERSION: '1.3.2\n' }, [writes('text', '1.4.0')]);
    await conversation.send('put 1.4.0 in VERSION');
    expect(read('VERSION')).toBe('1.4.0\n');
  });

  test('is sent back when it has another value than the request', async () => {
    const replies = ['on-failure', 'no-restart'].map((value) => writes('yaml', `policy: ${value}`));
    const { conversation, read } = await withSmallModel({ 'app.yml': 'policy: always\n' }, replies);
    await conversation.send('policy in the yaml file has to be no-restart');
    expect(read('app.yml')).toBe('policy: no-restart\n');
  });

  test('renames a name in every source file, with no model', async () => {
    const files = { 'a.py': 'def get_x(): pass\nget_xy = 1\n', 'b.py': 'get_x()\r\n' };
    const { conversation, read, cards } = await withSmallModel(files, []);
    await conversation.send('rename get_x to load everywhere');
    expect([read('a.py'), read('b.py'), cards().length]).toEqual(['def load(): pass\nget_xy = 1\n', 'load()\r\n', 1]);
  });
});

describe('a commit', () => {
  test('has its message from the diff, leaves keys out, and ends there', async () => {
    const reply = says('"Don\'t retry $(touch x) so often"\n\nThis commit...');
    const { conversation, ollama, sh, answer } = await withSmallModel({ 'a.py': 'tries = 9\n', gone: '' }, [reply]);
    sh(`${REPOSITORY} && echo 'tries = 2' > a.py && echo new > 'b c.txt' && echo KEY=hush > .env && rm gone`);
    expect(await conversation.send('commit this')).toBe('complete');
    expect(lastMessage(ollama.requests[0])).toMatch(
      /-tries = 9\n\+tries = 2\ngone \(deleted\)\nb c.txt \(new\)\n\+new\n</,
    );
    expect(sh('git log -1 --format=%s && git status --porcelain')).toBe("Don't retry $(touch x) so often\n?? .env");
    expect(answer()).toBe('Committed 3 files. Not committed: .env.');
  });

  test('goes on the new branch that is named', async () => {
    const { conversation, sh } = await withSmallModel({ 'a.txt': 'a\n' }, [says('Add b')]);
    sh(`${REPOSITORY} && echo b >> a.txt`);
    await conversation.send("this shouldn't land on main, commit it on a new branch called dark-header");
    expect(sh('git log --decorate=short -1 --format=%D:%s')).toBe('HEAD -> dark-header:Add b');
  });

  test('after an edit takes only the edited file', async () => {
    const replies = [writes('ini', 'port = 2'), says('Move to port 2')];
    const { conversation, sh } = await withSmallModel({ 'a.ini': 'port = 1\n', other: '' }, replies);
    sh(`${REPOSITORY} && echo draft > other && git add other`);
    await conversation.send('change the port in a.ini to 2 and commit it');
    expect(sh('git show --name-only --format=%s && git status --porcelain')).toBe('Move to port 2\n\na.ini\nM  other');
  });

  test('takes what was meant, and nothing that was ruled out', async () => {
    const requests = {
      'commit everything but notes.txt': 'a.py b.py',
      "commit this, don't include notes.txt or b.py": 'a.py',
      'commit this with a message that mentions a.py': 'a.py b.py notes.txt',
      'commit, message: update a.py and add tests': 'a.py b.py notes.txt',
      'commit the os.path change': 'a.py b.py notes.txt',
      'commit "b.py"': 'b.py',
      'commit only the python, come up with a msg': 'a.py b.py',
      'commit this, notes.txt stays out. write the msg yourself': 'a.py b.py',
      'commit it without my notes': 'a.py b.py',
      'just commit the python': 'a.py b.py',
      'the notes are private, so commit the rest': 'a.py b.py',
    };
    const files = { 'a.py': '', 'b.py': '', 'notes.txt': '' };
    const reply = says('Sure! Here is a message.\nAdd a line');
    const { conversation, sh } = await withSmallModel(files, Array(10).fill(reply));
    sh(REPOSITORY);
    for (const [request, names] of Object.entries(requests)) {
      sh('echo x | tee -a *');
      await conversation.send(request);
      const subject = request.split('message: ')[1] ?? 'Add a line';
      expect(sh('echo $(git show --name-only --format=%s)'), request).toBe(`${subject} ${names}`);
    }
  });

  test('starts no program that the repository names', async () => {
    const { conversation, sh, cwd } = await withSmallModel({ a: '1', '.gitattributes': '* filter=f' }, [
      says('Which?'),
    ]);
    sh(`${REPOSITORY} && git config filter.f.clean 'touch ran; cat' && echo 2 > a`);
    await conversation.send('commit this');
    expect(existsSync(join(cwd, 'ran'))).toBe(false);
  });
});

describe('a question about data', () => {
  const QUERY = writes('sql', "SELECT SUM(unit_price) / COUNT(unit_price)\nFROM sales WHERE city = 'oslo';");

  test.skipIf(missing('sqlite3')).each([
    ['sales.csv', '\ufeffName,City,Unit Price\r\n"B, Ltd",Oslo,"$1,000"\r\nC,Oslo,\r\nD,Oslo,3\r\nE,Rome,9\r\n'],
    ['sales.csv', 'Name;City;Unit Price\nB;Oslo;1000,5\nD;Oslo;2,5\n'],
    ['sales.csv', `City,Unit Price\nOslo,1000\n${'Rome,1\n'.repeat(12_000)}Oslo,\nOslo,3\n`],
    ['sales.csv', 'Sales in May\n\nCity;Unit Price\nOslo;1.000,50\nOslo;2,5\nTotal;1.003\n'],
    [
      'sales.xlsx',
      xlsx({ Notes: [['By'], ['Ana']], May: [['Sales'], ['City', 'Unit Price'], ['Oslo', 1000], ['Oslo', 3]] }),
    ],
    ['sales.tsv', 'Name\tCity\tUnit Price\nB\tOslo\t1000\nD\tOslo\t3\n'],
    ['sales.jsonl', '{"city": "oslo", "unit price": 1000}\r\n\r\n{"city": "oslo", "unit price": 3}'],
    ['sales.json', '{"rows": [{"city": "oslo", "unit price": 1000}, {"city": "oslo", "unit price": 3}]}'],
  ])('is answered by what the query prints: %s, case %#', async (name, text) => {
    const { conversation, answer, ollama } = await withSmallModel({ [name]: text }, [QUERY]);
    await conversation.send(`average unit price in Oslo, in ${name}`);
    expect([answer(), ollama.requests.length]).toEqual([expect.stringMatching(/^501\.5$/m), 1]);
  });

  test.skipIf(missing('sqlite3')).each(['', ' "-" "curl (x y)"'])('reads an access log as a table%s', async (more) => {
    const line = (status) => `::1 - - [01/May/2024:10:00:00 +0000] "GET /cart HTTP/1.1" ${status} 7${more}\n`;
    const query = writes('sql', "SELECT path, SUM(bytes) FROM logs.web_log WHERE status >= 500 AND method = 'GET'");
    const { conversation, answer } = await withSmallModel({ 'web.log': [500, 200, 503].map(line).join('') }, [query]);
    await conversation.send('total traffic of server errors in web.log');
    expect(answer()).toMatch(/^\/cart +14$/m);
  });

  test.skipIf(missing('sqlite3')).each([
    ['SELECT COUNT(*) FROM t', /^```text\nCOUNT\(\*\)\n-+\n2\n/],
    ['SELECT SUM(n) FROM t WHERE path = "/a" /* one */', /^15$/m],
    ['SELECT SUM(n) FROM table_t', /^42$/m],
    ['SELECT MAX(n / 10 * 10) FROM t', /^20$/m],
    ["SELECT SUM(n) FROM t WHERE path = 'none'", /no answer/],
  ])('of a file with blank rows, %s gives %s', async (query, expected) => {
    const files = { 't.csv': 'path,n\n/a,15\n,\n/b,27\n\n' };
    const { conversation, answer } = await withSmallModel(files, Array(2).fill(writes('sql', query)));
    await conversation.send('the total in t.csv');
    expect(answer()).toMatch(expected);
  });

  test.each([writes('sql', 'SELECT 523'), writes('bash', 'echo 523')].map((reply) => [reply]))(
    'never gives a figure that the model wrote as its own answer',
    async (reply) => {
      const { conversation, of } = await withSmallModel({ 't.csv': 'a,n\nx,1\n' }, [reply, says('I cannot.')]);
      await conversation.send('the total in t.csv');
      expect(of('text').map(({ text }) => text)).not.toContainEqual(expect.stringMatching(/^```text/));
    },
  );

  test('takes neither an error nor silence for an answer', async () => {
    const replies = [writes('bash', "grep '(' -E a.log | wc -l"), writes('bash', "awk '$2 == 2' a.log")];
    const { conversation, answer } = await withSmallModel({ 'a.log': 'GET 200\n' }, replies);
    await conversation.send('count the 200s in a.log');
    expect(answer()).toBe('There is no answer: the command printed nothing.');
  });

  test.each(['grep -c ERROR a.log', 'echo $(grep -c ERROR)'])(
    'shows a telling line, and gives `%s` its file',
    async (command) => {
      const files = { 'logs/a.log': 'INFO up\nERROR down\n' };
      const { conversation, answer, ollama } = await withSmallModel(files, [writes('bash', command)]);
      await conversation.send('how many errors are in a.log');
      expect(lastMessage(ollama.requests[0])).toContain('$1=ERROR $2=down');
      expect(answer()).toBe('```text\n1\n```');
    },
  );
});

describe('a plan', () => {
  const REQUEST = 'move the logs to old, then create done and remove keep';

  test('makes the folder that it needs, and runs no step that was dropped or not asked for', async () => {
    const reply = writes('bash', '# Tidy\nmv *.log old/ && touch done\nrm keep\ngit commit -am x');
    const answers = [{ choice: 'approve', leftOut: [3] }, 'approve', 'approve', 'approve'];
    const { conversation, cards, sh, of, answer } = await withSmallModel({ 'a.log': '', keep: '' }, [reply], {
      answers,
    });
    await conversation.send(REQUEST);
    expect(cards()[0].proposal.items).toEqual(['mkdir -p old', 'mv *.log old/', 'touch done', 'rm keep']);
    expect(cards()[2].proposal.reason).toBe('Step 2 of 3');
    expect(of('plan')[1].steps.map(({ state }) => state)).toEqual(['done', 'current', 'pending']);
    expect([sh('echo * old/*'), answer()]).toEqual([
      'done keep old old/a.log',
      'Ran 3 steps, without the 1 that you dropped.',
    ]);
  });

  test('takes every step of a list that has a block for each', async () => {
    const item = (number, command) => `${number}. Do it:\n   \`\`\`bash\n   ${command}\n   \`\`\`\n`;
    const reply = [item(1, 'mkdir old'), item(2, 'touch done'), item(3, 'rm keep')].flatMap(says);
    const { conversation, sh } = await withSmallModel({ keep: '' }, [reply]);
    await conversation.send(REQUEST);
    expect(sh('echo *')).toBe('done old');
  });

  test('does not run without a `cd` that later steps rely on', async () => {
    const answers = [{ choice: 'approve', leftOut: [0] }, 'approve'];
    const files = { keep: '', 'old/keep': '' };
    const { conversation, sh, answer } = await withSmallModel(files, [writes('bash', 'cd old && rm keep')], {
      answers,
    });
    await conversation.send(REQUEST);
    expect([sh('echo *'), answer()]).toEqual(['keep old', expect.stringContaining('without `cd old`')]);
  });

  test('runs nothing after a step that failed, and is planned anew once', async () => {
    const replies = [
      writes('bash', 'echo 1 >> n\nfalse\ntouch late'),
      writes('bash', 'echo 1 >> n\ncat no | wc\ntouch late'),
    ];
    const { conversation, sh, answer } = await withSmallModel({}, replies);
    await conversation.send(REQUEST);
    expect([sh('echo * && cat n'), answer()]).toEqual(['n\n1', expect.stringMatching(/^Stopped at step 2 of 3\./)]);
  });

  test('has git ignore a folder by its own line, whatever the model makes up', async () => {
    const reply = writes('bash', 'mv a.log old/\ngit ignore old\ngit update-index --skip-worktree old');
    const { conversation, read } = await withSmallModel({ 'a.log': '', '.gitignore': 'dist' }, [reply]);
    await conversation.send('put the logs into `old`, and ignore it');
    expect([read('.gitignore'), read('old/a.log')]).toEqual(['dist\nold\n', '']);
  });

  test('keeps a folder that is only to be emptied', () => {
    const steps = ['empty out tmp/', 'remove the empty tmp', 'empty tmp/a'].map((asked) =>
      sparingFolder('rm -r tmp/', asked),
    );
    expect(steps).toEqual(['find tmp -mindepth 1 -delete', 'rm -r tmp/', 'rm -r tmp/']);
  });

  test('quotes a name with a space, once', () => {
    const quoted = withNamesQuoted('mv my (1).txt "old my (1).txt" x/my (1).txt', ['my (1).txt']);
    expect(quoted).toBe(`mv 'my (1).txt' "old my (1).txt" x/'my (1).txt'`);
  });

  test('lets no step empty the file that it reads', async () => {
    const reply = writes('bash', "tr 'A-Z' 'a-z' a.txt > a.txt\nsort -u a.txt > a.txt");
    const { conversation, sh } = await withSmallModel({ 'a.txt': 'B\nb\nA\n' }, [reply]);
    await conversation.send('lowercase a.txt, then sort it');
    expect(sh('echo * && cat a.txt')).toBe('a.txt\na\nb');
  });

  test('leaves a closing change of text to an edit, which sees the file', async () => {
    const replies = [writes('bash', 'mv a.txt b.txt'), writes('md', 'See b.txt')];
    const { conversation, read } = await withSmallModel({ 'a.txt': 'a\n', 'index.md': 'See a.txt\n' }, replies);
    await conversation.send('move a.txt to b.txt and update the link in index.md');
    expect([read('b.txt'), read('index.md')]).toEqual(['a\n', 'See b.txt\n']);
  });

  test('sorts the file that it wrote, and makes the folder of `mv -t`', async () => {
    const replies = [writes('bash', 'cat a b > all.txt\nsort -u all.txt\nmv -t done a b')];
    const { conversation, read } = await withSmallModel({ a: 'y\nx\n', b: 'x\n' }, replies);
    await conversation.send('join a and b into all.txt, sort it, then move them to done');
    expect([read('all.txt'), read('done/b')]).toEqual(['x\ny\n', 'x\n']);
  });

  test('is sent back when it keeps repeats that were to go', async () => {
    const replies = ['', '-u '].map((flag) => writes('bash', `sort ${flag}a > all.txt\nrm a`));
    const { conversation, read } = await withSmallModel({ a: 'x\nx\n' }, replies);
    await conversation.send('sort a into all.txt with no repeats, then delete a');
    expect(read('all.txt')).toBe('x\n');
  });

  test('stops at an edit that changed nothing', async () => {
    const reply = writes(
      'bash',
      `cp a.txt b.txt\nsed -i${process.platform === 'darwin' ? " ''" : ''} s/absent/x/ b.txt`,
    );
    const { conversation, of } = await withSmallModel({ 'a.txt': 'one\n' }, [reply, reply]);
    await conversation.send('copy a.txt to b.txt, then compress it');
    expect(of('text').at(-1).text).toMatch(/^Stopped at step 2 of 2\. `sed .*` changed nothing\./);
  });

  test.each([
    ['echo 1.2.4 > a.txt\ncp a.txt b.txt', 'The request says 1.2.3, and the command has 1.2.4.'],
    ['echo 1.2.3 > a.txt', 'No command has b.txt.'],
  ])('is sent back before it runs when it is %j', async (wrong, fault) => {
    const replies = [writes('bash', wrong), writes('bash', 'echo 1.2.3 >> a.txt\ncp a.txt b.txt')];
    const { conversation, ollama, read } = await withSmallModel({}, replies);
    await conversation.send('write 1.2.3 to a.txt, a copy goes in b.txt');
    expect([lastMessage(ollama.requests[1]), read('b.txt')]).toEqual([expect.stringContaining(fault), '1.2.3\n']);
  });

  test('says so when it twice lacks a file that was asked for', async () => {
    const replies = Array(2).fill(writes('bash', 'cp in/a.tmp b'));
    const { conversation, answer } = await withSmallModel({ 'in/a.tmp': '' }, replies);
    await conversation.send('copy the junk from in/, then save a listing as left.txt');
    expect(answer()).toBe('Ran 1 step. None of them names left.txt, so some may be missing.');
  });

  test('reads "there" as the folder that has such files', async () => {
    const { conversation, ollama } = await withSmallModel({ 'in/a.tmp': '', 'out/b': '' }, [says('No.')]);
    await conversation.send('copy in/ to out/ and toss the tmp files in there');
    expect(lastMessage(ollama.requests[0])).toContain('2. toss the tmp files in in/');
  });

  test('keeps a loop, a here-document and the uses of a variable whole', () => {
    const steps = ['for f in *; do\n  echo "$f"\ndone', 'cat > a <<END\n# text\nEND', 'a |\n  b', 'x=1\necho $x'];
    expect(stepsIn(['set -e', ...steps].join('\n').split('\n'))).toEqual(steps);
  });

  test('adds to a .gitignore that is there', async () => {
    const { cwd } = await withSmallModel({}, []);
    writeFileSync(join(cwd, '.gitignore'), 'a\n');
    const workspace = { pathOf: (name) => join(cwd, name) };
    expect(completed(['echo b > .gitignore'], 'ignore b', workspace)).toEqual(['echo b >> .gitignore']);
  });
});

describe('where no job leads', () => {
  const FILES = { 'data/tickets.jsonl': '{}\n', 'a.py': 'a\n', 'b.py': 'b\n' };

  test.each([
    ['gzip the tickets dump', 'There is a file data/tickets.jsonl.'],
    ['gzip the python file', 'This folder holds: a.py, b.py, data/'],
  ])('"%s" comes with what exists', async (request, fact) => {
    const { conversation, ollama } = await withSmallModel(FILES, [says('Which?')]);
    await conversation.send(request);
    expect(lastMessage(ollama.requests[0])).toContain(fact);
  });

  test.each([
    ['go', 'cat tickets.txt', 'Files that exist: data/tickets.jsonl'],
    ['go', 'cat /path/to/your/thing.txt', 'This folder holds: a.py'],
    ['go', `sed -i${process.platform === 'darwin' ? " ''" : ''} s/x/y/ a.py && echo next`, 'a.py did not change'],
    ['touch v1.2.3.txt', 'touch v1.2.4.txt', 'the command has 1.2.4.txt'],
    ['commit only the frobnicator', 'git commit -am x', 'Name the files.'],
  ])('after "%s" and `%s`, the model hears %j', async (request, command, news) => {
    const { conversation, ollama, sh } = await withSmallModel(FILES, [writes('bash', command), says('Which?')]);
    sh(`${REPOSITORY} && echo more | tee -a *.py`);
    await conversation.send(request);
    expect(lastMessage(ollama.requests[1])).toContain(news);
  });
});
