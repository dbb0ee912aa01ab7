import { Failure } from '../../core/failure.js';
import { nearest } from '../../core/nearest.js';
import type { ShellFacts } from '../../core/shell.js';
import { ALL_SECTIONS, findPage, isPageName, manualRoots, type Page, pageNames } from './pages.js';
import type { ManualParagraph } from './roff.js';
import { bestEntries, fitted, listEntries, synopsisOf } from './search.js';

const MAX_NAME_WORDS = 4;
const MAX_TOPIC_LENGTH = 200;
const OVERVIEW_ENTRY_BYTES = 100;

/** The synopsis of an installed page, such as `tar` or `git commit`, and its entries on a flag or a few words. */
export async function manualExcerpt(
  program: string,
  topic: string | undefined,
  facts: Pick<ShellFacts, 'environment'>,
  maxBytes: number,
): Promise<string> {
  if (topic && topic.length > MAX_TOPIC_LENGTH) {
    throw new Failure('usage', `The topic is over ${MAX_TOPIC_LENGTH} characters. Give a flag or a few words.`);
  }
  const { page, rest } = await pageFor(program, manualRoots(facts.environment));
  const wanted = [...rest, topic ?? ''].join(' ').trim();
  const matches = wanted ? bestEntries(page.entries, wanted) : [];
  const title = page.entries.find(({ section }) => section === 'NAME')?.text ?? page.name;
  const head = [
    fitted(title, 120),
    fitted(synopsisOf(page.entries), Math.floor(maxBytes / 4)),
    wanted && matches.length === 0 ? fitted(`The page has nothing on "${wanted}".`, 120) : '',
  ]
    .filter(Boolean)
    .join('\n');
  const room = maxBytes - Buffer.byteLength(head) - 2;
  const body =
    matches.length > 0
      ? listEntries(matches, room, Math.floor(room / Math.min(matches.length, 3)))
      : listEntries(overview(page.entries), room, OVERVIEW_ENTRY_BYTES);
  return fitted(`${head}\n\n${body}`.trimEnd(), maxBytes);
}

/** The page of the longest run of words that has one. For `systemctl restart`, `restart` is left as a topic. */
async function pageFor(program: string, roots: string[]): Promise<{ page: Page; rest: string[] }> {
  const words = program.trim().split(/\s+/);
  if (words.length > MAX_NAME_WORDS || !words.every(isPageName)) {
    throw new Failure(
      'usage',
      `"${fitted(program, 60)}" is not the name of a program. Give a bare name, such as "tar" or "git commit".`,
    );
  }
  for (let count = words.length; count > 0; count--) {
    const page = await findPage(words.slice(0, count).join('-'), roots, ALL_SECTIONS);
    if (page) return { page, rest: words.slice(count) };
  }
  const name = words.join('-');
  const names = pageNames(roots);
  if (names.includes(name)) {
    throw new Failure('failed', `The manual page for ${name} cannot be read here. Try "man ${name}".`);
  }
  const near = nearest(name, names);
  const cure = near ? `The nearest page is ${fitted(near, 60)}.` : 'The program may describe itself with --help.';
  throw new Failure('failed', `No manual page for ${words.join(' ')} is installed. ${cure}`);
}

function overview(entries: ManualParagraph[]): ManualParagraph[] {
  const flags = entries.filter(({ tag }) => tag.startsWith('-'));
  return flags.length > 0 ? flags : entries.filter(({ section }) => !/^(NAME|SYNOPSIS|)$/.test(section));
}
