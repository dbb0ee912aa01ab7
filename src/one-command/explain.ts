import { fence } from '../agent/wording/request.js';
import { manualExcerpt } from '../command/manual/excerpt.js';
import { parseCommandLine } from '../command/syntax/parse.js';
import type { ShellFacts } from '../core/shell.js';
import { explainRequest } from './prompts.js';
import { type RequestContext, readReply } from './request.js';

const MAX_PAGES = 3;
const PAGE_BYTES = 500;

/** The explanation comes through `onEvent`. Tells whether it is whole. */
export async function explainLine(line: string, asking: RequestContext): Promise<boolean> {
  const pages = await manualOn(line, asking.facts);
  const text = [pages && fence('manual', pages), fence('command', line)].filter(Boolean).join('\n');
  return (await readReply(explainRequest(text, asking.facts), asking)).reason === 'stop';
}

/** A small model invents what flags mean, so it is shown this machine's manual on them. */
async function manualOn(line: string, facts: ShellFacts): Promise<string> {
  const excerpts = parseCommandLine(line).commands.flatMap(({ program, args }) => {
    const flags = args.flatMap(({ text }) => /^--?[a-z][\w-]*/i.exec(text)?.[0] ?? []);
    const subcommand = /^[a-z]+$/.exec(args[0]?.text ?? '')?.[0] ?? '';
    return program && flags.length > 0 ? [{ name: `${program} ${subcommand}`, topic: flags.join(' ') }] : [];
  });
  const pages = excerpts
    .slice(0, MAX_PAGES)
    .map(({ name, topic }) => manualExcerpt(name, topic, facts, PAGE_BYTES).catch(() => ''));
  return (await Promise.all(pages)).filter(Boolean).join('\n\n');
}
