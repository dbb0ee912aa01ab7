import { expect, test } from 'vitest';
import { callOf, programIn } from '../../../src/command/risk/call.js';
import { rateCommand } from '../../../src/command/risk/rate.js';
import { fits } from '../../../src/command/risk/rule.js';
import { RULES } from '../../../src/command/risk/rules/all.js';
import { firstSite } from '../../../src/command/risk/site.js';
import { parseCommandLine } from '../../../src/command/syntax/parse.js';

const catches = (rule, line) =>
  parseCommandLine(line).commands.some(
    (command) => command.name && fits(rule, callOf(programIn(command.name), command.args, command, firstSite())),
  );

test.each(RULES.map((rule) => [rule.risk, rule.hit, rule.miss, rule]))(
  '%s: %s, but not %s',
  async (risk, hit, miss, rule) => {
    expect(catches(rule, hit)).toBe(true);
    expect(await rateCommand(hit)).toMatchObject({ risk, reasons: expect.arrayContaining([rule.reason]) });
    expect((await rateCommand(miss)).risk).not.toBe(risk);
  },
);
