import { expect, test } from 'vitest';
import { clausesOf } from '../../../src/features/jobs/clauses.js';
import { jobs } from '../../../src/features/jobs/feature.js';
import { missing } from '../../support/programs.js';
import { says } from '../../support/scripted-ollama.js';
import { REPOSITORY, withSmallModel } from './support.js';

const PROJECT = {
  'README.md': '# Shop\n\nSells fruit.\n',
  'cart.py': 'SHIPPING = 4\n\n\ndef discount(total):\n    return total / 10\n',
  'deploy.sh': 'echo deploying\n',
  'config.json': '{"retries": 3}\n',
  'orders.csv': 'city,amount\nOslo,3\n',
  'signups.jsonl': '{"plan": "free", "seats": 2}\n',
  'ops/nginx.conf': 'worker_processes 2;\n',
  'web.log': '1.2.3.4 GET 200\n',
};

const REQUESTS = {
  edit: [
    'the discount is divided by 10, change it to 100',
    'set retries to 5 in config.json',
    'Could you add a licence section to the readme?',
    'in cart.py make shipping free',
    'remove the SHIPPING constant from cart.py',
    'deploy.sh should stop at the first error',
    'fix the typo in README.md',
    'raise the max retries in config.json to 9',
    'change the backup folder in deploy.sh to /srv, then run it',
    'add a docstring to discount in cart.py and commit it',
    'go ahead and swap fruit for vegetables in the readme',
    'README.md needs a section on prices',
    "I'd like you to halve SHIPPING in cart.py",
    'the nginx config has to use 8 workers',
    'in the deploy script, say shipping instead of deploying',
    'shipping is too low, increase it to 6',
    'retries 8 in config.json pls',
    'ugh the retries are off. can you flip them to 1 in the json file? keep the rest as is',
    'get rid of the discount function in the cart module',
    'the deploy script still says deploying, make it say done',
    'ops/nginx.conf: 4 workers',
    'the readme says fruit but we sell veg now',
    'discount should round down',
    'drop retries to 1 in config.json',
    'config.json: retries -> 4',
    'stick a set -e at the top of the deploy script',
  ],
  create: ['write a script fib.py that prints ten Fibonacci numbers'],
  commit: [
    'commit this with a good message',
    'stage everything and commit',
    'please commit my changes, then push',
    'looks good, commit it',
    'great! pls commit',
    'make a quick commit',
    'finished the intro, can you get it committed',
    'all good - check this in please',
    'wrap this up in a commit, make it short',
    'commit only the docs',
    "commit it but don't push",
    'time for a commit',
  ],
  data: [
    'total amount per city in orders.csv',
    'which city in orders.csv ordered the most?',
    "what's the average amount by city?",
    'give me the total amount from orders.csv',
    'how many GET requests are in web.log',
    'tally the amounts by city in orders.csv',
    'need the total amount from the orders export',
    'how many signups are free?',
    'quick one: count the GETs in the web log',
    'check the spreadsheet, tell me the biggest amount',
    'whats the avg seats, its all in the signups file',
  ],
  plan: [
    'make a folder tmp, then copy cart.py into it',
    'create a branch next and move web.log to old.log',
    'gzip web.log; after that delete orders.csv',
    '1. mkdir tmp\n2. cp cart.py there',
    'this folder is a mess, gzip web.log and wipe orders.csv',
    'cleanup time: logs go in old/, csvs go in data/',
    'logs into old, the csv can go, and i want a listing in all.txt',
    'new branch called fix, count the lines of cart.py into n.txt, gzip it',
    'put the photos in pics/, and delete the sh file',
    'stick web.log in old and chuck orders.csv',
    'hash cart.py into sums, gzip web.log, ditch orders.csv',
    'zip cart.py as a.zip and leave me its size in size.txt',
  ],
  none: [
    'what does cart.py do?',
    'how do I commit in git?',
    'why did that fail',
    'fix it',
    'make deploy.sh executable',
    'add cart.py to git',
    'add web.log to .gitignore',
    'delete README.md',
    'rename cart.py to basket.py',
    'copy cart.py and deploy.sh to /tmp',
    'change my shell to zsh',
    'set the timezone to UTC',
    'make a new branch for the discount',
    'update all packages',
    'amend the last commit',
    'show the last commit',
    'how many lines does orders.csv have',
    'convert orders.csv to JSON',
    'summarise web.log',
    'find the largest file and delete it',
    'set KEY to 2 in .env',
    'what is the capital of France and how big is it',
    'have a look at cart.py',
    'let me see config.json',
    'make sure deploy.sh is safe',
    'I want to understand cart.py',
    'I need to run deploy.sh',
    'use deploy.sh to ship this',
    'add a route to index.js',
    'minify config.json',
    'split orders.csv per city',
    'write a good commit msg',
    'commit history of cart.py',
    'add it to the last commit',
    'add everything but dont commit',
    'rename total to amount in discount in cart.py',
    'delete the log file',
    'whats in the nginx config',
    'open the deploy script',
    'get rid of the deploy script',
    'get rid of deploy.sh',
    'put the nginx config in etc/',
    'python3 cart.py 3',
    'cart.py is 2 days old',
    'i have a question about cart.py',
    'delete the tmp and backup files',
    'is there a 3 in config.json',
    'first 2 lines in cart.py',
    'commit only the frobnicator',
    'the build is broken',
    'the apache config should listen on 81',
    'i want to see the nginx config',
    'run the deploy script',
  ],
};

async function jobFinder({ conversation, shell }) {
  await conversation.send('hello');
  const [scope, place] = [conversation.scopeFor(new AbortController().signal), await shell.place()];
  const [adviser] = jobs.start().advisers;
  return { scope, jobFor: async (request) => (await adviser.forRequest(request, place, scope))?.job };
}

const KINDS = {
  edit: /new text/,
  create: /only the text/,
  commit: /commit message/,
  data: /query|answer/,
  plan: /step/,
};

test('a request is led only when it is plainly of a kind', async () => {
  const opened = await withSmallModel({ ...PROJECT, '.env': 'KEY=1\n' }, [says('Hello.')]);
  opened.sh(`${REPOSITORY} && echo more >> README.md && echo 1 > notes`);
  const { jobFor } = await jobFinder(opened);
  const found = {};
  for (const request of Object.values(REQUESTS).flat()) {
    const job = await jobFor(request);
    const kind = job ? Object.keys(KINDS).find((name) => KINDS[name].test(job.instruction)) : 'none';
    found[kind] = [...(found[kind] ?? []), request];
  }
  expect(found).toEqual(REQUESTS);
});

test('a short request goes on from the one before it, unless it is about something else', async () => {
  const { scope, jobFor } = await jobFinder(
    await withSmallModel({ ...PROJECT, Makefile: 'test:\n' }, [says('Hello.')]),
  );
  const isLed = async (earlier, request) => {
    scope.thread.add({ message: { role: 'user', content: earlier }, request: earlier, gist: [] });
    return (await jobFor(request)) !== undefined;
  };
  for (const request of ['and for Oslo?', 'use awk instead'])
    expect(await isLed('sum up orders.csv', request)).toBe(true);
  for (const request of ['now gzip it', 'and how many files are here', 'now the weather'])
    expect(await isLed('sum up orders.csv', request)).toBe(false);
  expect(await isLed('why do the tests fail?', 'fix it')).toBe(true);
});

test('after a failure, only a request to mend it is a fix', async () => {
  const opened = await withSmallModel({ 'a.js': 'const rate = null;\nrate.round();\n' }, [says('Hello.')]);
  opened.userRuns('node a.js');
  const { jobFor } = await jobFinder(opened);
  for (const request of [
    'fix',
    'pls fix that',
    'repair the rate',
    'this needs fixing',
    'make it work, please',
    'ugh, it blew up again',
    'need this working',
    'deal with it',
    'no luck, can you take a crack at it',
  ])
    expect(await jobFor(request), request).toBeDefined();
  for (const request of [
    'fix my git identity',
    'resolve localhost',
    'is that correct?',
    "don't fix it yet",
    'why is it failing',
    'I need to run',
    'that failed, never mind',
  ])
    expect(await jobFor(request), request).toBeUndefined();
});

test('"and" parts orders, but not lists or what is quoted', () => {
  expect(clausesOf('Please pack a, b and c, then tag it "cut and run" and push.')).toEqual([
    'pack a, b and c',
    'tag it "cut and run"',
    'push',
  ]);
});

test('an edit that names no file goes to the one that its words are in, or to none', async () => {
  const opened = await withSmallModel(
    {
      'app/fees.py': 'def charge(hours):\n    print(hours)\n    return hours * 2\n',
      'tests/test_fees.py': 'def test_one():\n    assert charge(1) == 2\n',
      'web/view.js': 'box.innerHTML = name;\n',
      'web/index.html': '<footer>2019</footer>\n',
      'web/look.css': 'h1 { font-size: 9px }\n',
      '.github/workflows/go.yml': 'runs-on: ubuntu-20.04\n',
      'requirements.txt': 'flask\nredis\n',
      'backup.sh': 'tar cf a.tar web\n',
      Makefile: 'run:\n\ttrue\n',
      Dockerfile: 'FROM python:3.9\n',
    },
    [says('Hello.')],
  );
  const { jobFor } = await jobFinder(opened);
  const meant = {
    'make charge refuse a negative number': 'app/fees.py',
    'round the result of charge()': 'app/fees.py',
    'get rid of the print in charge': 'app/fees.py',
    'skip test_one for now': 'tests/test_fees.py',
    'add a test for no hours': 'tests/test_fees.py',
    'replace innerHTML, it is unsafe': 'web/view.js',
    'footer still says 2019, should be 2026': 'web/index.html',
    'make headings 20px': 'web/look.css',
    'use the newest ubuntu in CI': '.github/workflows/go.yml',
    'pin redis to 5.0.1': 'requirements.txt',
    'backup.sh should stop at an error': 'backup.sh',
    'add a target that deletes the dist folder': 'Makefile',
    'Dockerfile: copy requirements.txt first': 'Dockerfile',
    'disable the redis service': undefined,
    'increase the swap size to 4G': undefined,
    'show the charge function': undefined,
    'the charge function is confusing': undefined,
    'print the current date': undefined,
    'add a route to 10.0.0.0/8': undefined,
    'run the test target': undefined,
    'copy backup.sh to /tmp': undefined,
  };
  const found = {};
  for (const request of Object.keys(meant)) found[request] = (await jobFor(request))?.facts[0].split(':')[0];
  expect(found).toEqual(meant);
});

test.skipIf(missing('sqlite3'))(
  '"how many" of a column of numbers asks for their sum, and of records for none',
  async () => {
    const { jobFor } = await jobFinder(await withSmallModel({ 'fuel.csv': 'van,litres\nred,4\n' }, [says('Hello.')]));
    expect((await jobFor('how many litres did red use in fuel.csv')).instruction).toContain('SUM(litres)');
    for (const request of ['how many vans are in fuel.csv', 'how many litres on average in fuel.csv'])
      expect((await jobFor(request)).instruction).not.toContain('SUM');
  },
);
