import { expect, test } from 'vitest';
import { adviseJob } from '../../../src/features/jobs/choose.js';
import { clausesOf } from '../../../src/features/jobs/clauses.js';
import { REPOSITORY, withSmallModel } from './support.js';

const PROJECT = {
  'README.md': '# Shop\n\nSells fruit.\n',
  'cart.py': 'SHIPPING = 4\n\n\ndef discount(total):\n    return total / 10\n',
  'deploy.sh': 'echo deploying\n',
  'config.json': '{"retries": 3}\n',
  'orders.csv': 'city,amount\nOslo,3\n',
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
  ],
  create: ['write a script fib.py that prints ten Fibonacci numbers'],
  commit: ['commit this with a good message', 'stage everything and commit', 'please commit my changes, then push'],
  data: [
    'total amount per city in orders.csv',
    'which city in orders.csv ordered the most?',
    "what's the average amount by city?",
    'give me the total amount from orders.csv',
    'how many GET requests are in web.log',
  ],
  plan: [
    'make a folder tmp, then copy cart.py into it',
    'create a branch next and move web.log to old.log',
    'gzip web.log; after that delete orders.csv',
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
  ],
};

const KINDS = {
  edit: /new text/,
  create: /only the text/,
  commit: /commit message/,
  data: /query|answer/,
  plan: /step/,
};

test('a request is led only when it is plainly of a kind', async () => {
  const { conversation, shell, sh } = await withSmallModel({ ...PROJECT, '.env': 'KEY=1\n' }, []);
  sh(`${REPOSITORY} && echo more >> README.md`);
  const [scope, place] = [conversation.scopeFor(new AbortController().signal), await shell.place()];
  const found = {};
  for (const request of Object.values(REQUESTS).flat()) {
    const job = (await adviseJob({ request, place, scope, recent: {} }))?.job;
    const kind = job ? Object.keys(KINDS).find((name) => KINDS[name].test(job.instruction)) : 'none';
    found[kind] = [...(found[kind] ?? []), request];
  }
  expect(found).toEqual(REQUESTS);
});

test('a short request goes on from the one before it, unless it is about something else', async () => {
  const { conversation, shell } = await withSmallModel({ ...PROJECT, Makefile: 'test:\n' }, []);
  const [scope, place] = [conversation.scopeFor(new AbortController().signal), await shell.place()];
  const isLed = async (earlier, request) => {
    scope.thread.add({ message: { role: 'user', content: earlier }, request: earlier, gist: [] });
    return (await adviseJob({ request, place, scope, recent: {} })) !== undefined;
  };
  for (const request of ['and for Oslo?', 'use awk instead'])
    expect(await isLed('sum up orders.csv', request)).toBe(true);
  for (const request of ['now gzip it', 'and how many files are here', 'now the weather'])
    expect(await isLed('sum up orders.csv', request)).toBe(false);
  expect(await isLed('why do the tests fail?', 'fix it')).toBe(true);
});

test('"and" parts orders, but not lists or what is quoted', () => {
  expect(clausesOf('Please pack a, b and c, then tag it "cut and run" and push.')).toEqual([
    'pack a, b and c',
    'tag it "cut and run"',
    'push',
  ]);
});
