import { expect, test } from 'vitest';
import { wishIn } from '../../src/text/wish.js';

const REQUESTS = {
  job: [
    'compress the logs',
    'can you delete the old builds?',
    'how many rows does data.csv have?',
    'what does deploy.sh do?',
    'why did my build fail',
    "don't run the tests, just commit",
    'how do I free the port? do it',
  ],
  fact: ['what port does postgres use?', 'how much disk is free?', 'explain inodes'],
  method: ['how do I undo a commit?', 'what is the command to list ports', 'give me an example of xargs'],
  explanation: [
    'what does `rm a.txt` do?',
    'what would git reset --hard do',
    'what does EACCES mean?',
    'what is a zombie process?',
    'where does nginx log by default?',
    'is it safe to delete .cache?',
    'delete the logs, but do not run it yet',
  ],
};

test.each(Object.entries(REQUESTS))('these are a %s', (wish, requests) => {
  expect(requests.filter((request) => wishIn(request) !== wish)).toEqual([]);
});
