import { expect, test } from 'vitest';
import { wordsIn } from '../../../src/features/voice/transcribe.js';

test.each([
  ['[00:00:00.000 --> 00:00:02.000]   List them.\n[00:00:02.000 --> 00:00:03.000]  Now.\n', 'List them. Now.'],
  [' [BLANK_AUDIO] (beep) *door slams* ♪ la la ♪ ...', ''],
  [`Well. ${'Is it up? '.repeat(20)}Is it`, 'Well. Is it up?'],
  [`${'Is it up? '.repeat(20)}Then stop it.`, 'Is it up? Then stop it.'],
  ['Delete *.log and *.tmp, but not main(x) or a[0].', 'Delete *.log and *.tmp, but not main(x) or a[0].'],
  ['no no no, port 8 0 0 0 0', 'no no no, port 8 0 0 0 0'],
])('transcript %#', (transcript, words) => expect(wordsIn(transcript)).toBe(words));
