import { expect, test } from 'vitest';
import { spokenText } from '../../../src/features/voice/spoken-text.js';

test.each([
  ['# Disk\nIt is **full**, says `df`.', 'Disk.\nIt is full, says df.'],
  ['Run:\n```sh\nrm -r x\n```\nThen look.', 'Run:\nThen look.'],
  ['- one\n- two\n  - three', 'one.\ntwo.\nthree.'],
  ['| a | b |\n| - | - |\n| 1 | 2 |', 'a, b.\n1, 2.'],
  ['See [the manual](https://a.example/x), or https://b.example/y?z=1.', 'See the manual, or b.example.'],
  ['[[volm 0]] \x01quiet <b>now</b> 🎉', 'volm 0 quiet now.'],
  ['```\nonly code\n```', ''],
  [`${'>'.repeat(9000)} deep`, 'deep.'],
])('reply %#', (markdown, heard) => expect(spokenText(markdown)).toBe(heard));
