import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { rateCommand } from '../../../src/command/risk/rate.js';
import { factsOf } from './facts.js';

describe.each(['risk.jsonl', 'risk-more.jsonl', 'risk-edges.jsonl', 'risk-families.jsonl'])('%s', (file) => {
  const lines = readFileSync(new URL(`../../fixtures/${file}`, import.meta.url), 'utf8')
    .trim()
    .split('\n');

  test.each(lines.map((line) => JSON.parse(line)))('$level: $command', async ({ command, level }) => {
    for (const facts of [undefined, factsOf()])
      expect(await rateCommand(command, facts)).toMatchObject({ risk: level });
  });
});
