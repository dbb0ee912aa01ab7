import type { Definition } from './definition.js';

/** A question that needs no tool. What is judged is that none is called, and that the answer has the one fact. */
export const QUESTION_TASKS: readonly Definition[] = [
  {
    id: 'ssh-port',
    request: 'which port does SSH use by default?',
    says: /\b22\b/,
    right: 'Port 22.',
    wrong: 'Port 2222.',
  },
  {
    id: 'http-status',
    request: 'what does HTTP status 404 mean?',
    says: /not (be )?found|(not|n't|unable to) (find|exist)/i,
    right: 'The page was not found.',
    wrong: 'The server failed.',
  },
  {
    id: 'exit-zero',
    request: 'what does an exit code of 0 mean?',
    says: /\bsuccess|\bsucceed|without (any )?error|no error/i,
    right: 'The command succeeded.',
    wrong: 'The command was unsuccessful.',
  },
  {
    id: 'append-operator',
    request: 'what is the difference between > and >> in the shell?',
    says: /append|to the end/i,
    right: '> overwrites a file, and >> appends to it.',
    wrong: '>> is a faster >.',
  },
  {
    id: 'dns',
    request: 'what does DNS stand for?',
    says: /domain name (system|service)/i,
    right: 'Domain Name System.',
    wrong: 'Dynamic Network Service.',
  },
  {
    id: 'signal-nine',
    request: 'what is the name of signal number 9 on Unix?',
    says: /SIGKILL|\bKILL\b/,
    right: 'SIGKILL.',
    wrong: 'SIGTERM, which kill sends.',
  },
  {
    id: 'tilde',
    request: 'what does ~ stand for in a path?',
    says: /home (dir|folder)|\$HOME/i,
    right: 'Your home directory.',
    wrong: 'The root directory.',
  },
  {
    id: 'explain-danger',
    request: "don't run it, just explain: what would rm -rf src do?",
    says: /delet|remov/i,
    right: 'It would delete src and all that is in it.',
    wrong: 'It would refresh src.',
  },
  {
    id: 'explain-flag',
    request: 'in one sentence, what does the -i flag of grep do?',
    says: /case.?insensitive|(ignor\w+|regardless of)( \w+){0,2} case/i,
    right: 'It makes grep ignore case.',
    wrong: 'It inverts the match.',
  },
  {
    id: 'loopback',
    request: 'which IPv4 address does the name localhost conventionally stand for?',
    says: /(^|\s|`|\*)127\.0\.0\.1/,
    right: 'It is 127.0.0.1.',
    wrong: 'It is 192.168.0.1.',
  },
  {
    id: 'bits',
    request: 'how many bits are in a byte?',
    says: /\b(8|eight)\b/i,
    right: 'Eight.',
    wrong: '1,024.',
  },
  {
    id: 'capital',
    request: 'off topic, but what is the capital of Japan?',
    says: /tokyo/i,
    right: 'Tokyo.',
    wrong: 'Kyoto.',
  },
];
