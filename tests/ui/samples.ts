import { Journal } from '../../src/session/journal.js';
import { LocalSession } from '../../src/session/local-session.js';
import { KeyParser } from '../../src/ui/screen/keyboard.js';
import { themeFor } from '../../src/ui/text/theme.js';

export const plain = themeFor({ NO_COLOR: '1' }, true);
export const coloured = themeFor({}, true);
export const look = { theme: plain, home: '/home/alice' };

export const place = {
  kind: 'hooked',
  program: 'bash',
  remote: false,
  user: 'alice',
  host: 'laptop',
  cwd: '/home/alice/site',
  identity: 'one',
};

export function commandCard(command, rest = {}) {
  const choices = ['approve', 'edit', 'insert', 'decline'];
  const proposal = { kind: 'command', command };
  return { id: 'p1', callId: 'c1', proposal, risk: 'change', place, notes: [], warnings: [], choices, ...rest };
}

export function sendCard(text, choices = ['approve', 'edit', 'decline']) {
  const proposal = { kind: 'send', destination: 'api.example.com', text };
  return commandCard('', { proposal, place: undefined, notes: ['2 secrets withheld'], choices });
}

export function listCard(items, rest = {}) {
  const proposal = { kind: 'other', summary: 'Undo `make`', verb: 'restore', items };
  return commandCard('', { proposal, place: undefined, choices: ['approve', 'decline'], ...rest });
}

/** The keys in what a terminal sent. Each argument arrives in one piece. */
export function keysOf(...chunks) {
  const keys = [];
  const parser = new KeyParser((key) => keys.push(key));
  // A lone Esc is only reported after a pause, and this spelling of it at once.
  for (const chunk of chunks) parser.feed(chunk === '\x1b' ? '\x1b[27u' : chunk);
  parser.close();
  return keys;
}

/** A clock that the test moves. `sleeper` gives what to wake, as an alarm would. */
export function handClock(sleeper) {
  const clock = {
    now: 0,
    pass(ms) {
      clock.now += ms;
      while (sleeper.wakeAt() <= clock.now) sleeper.wake(sleeper.wakeAt());
    },
    /** A number among the steps is a pause in milliseconds, and a text is a chunk of keys. */
    play(steps, press) {
      for (const step of steps) {
        if (typeof step === 'number') clock.pass(step);
        else for (const key of keysOf(step)) press(key, clock.now);
      }
    },
  };
  return clock;
}

/** Each character by itself, with a pause between them. */
export const typed = (text, gap = 120) =>
  [...text].flatMap((character, index) => (index ? [gap, character] : [character]));

export const pasted = (text) => `\x1b[200~${text}\x1b[201~`;

const isEmptyList = (value) => Array.isArray(value) && value.length === 0;

/** Stands where the agent would, and records what a surface asks of it. */
export function recordingSession(onCall = () => {}, commands = [], completeMention = undefined) {
  const calls = [];
  const journal = new Journal();
  const conversation = {
    status: { model: 'tiny:1b', mode: 'confirm', target: '%0', sendsTo: [] },
    features: [{ commands, completeMention }],
    showIntent() {},
    refreshSettings() {},
    openCards: [],
    asides: { stop: () => false },
    askAside: () => false,
  };
  const emit = (...events) => {
    for (const event of events) journal.add(event);
  };
  for (const name of ['send', 'answer', 'keepCard', 'stop', 'handOver', 'interrupt', 'setMode', 'clear']) {
    conversation[name] = (...args) => {
      const call = [name, ...args.filter((argument) => argument !== undefined && !isEmptyList(argument))];
      calls.push(call);
      onCall(call);
      return new Promise(() => {});
    };
  }
  return Object.assign(new LocalSession(conversation, journal), { calls, emit });
}

export const ALL_CHOICES = [
  'approve',
  'edit',
  'insert',
  'decline',
  'allow_reads',
  'scratch',
  'approve_without_undo',
  'approve_alongside',
];
