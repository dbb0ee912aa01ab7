import type { Documented } from './documented.js';

/** How one word that starts with a dash reads against a page. */
export type Reading = { unknown: string } | { unknown?: undefined; mayTakeNext: boolean };

export function readFlagWord(word: string, page: Documented): Reading {
  // Counts, signals, offsets and dates.
  if (/^-[\d.]/.test(word)) return { mayTakeNext: false };
  const [name = word] = word.split('=');
  const isLong = word.startsWith('--');
  const known =
    isLong || page.hasWordFlags ? longName(name, page) : page.named.has(name) && page.listed.has(name) && name;
  if (known) return { mayTakeNext: name === word && (page.listed.get(known) ?? true) };
  if (isLong) return { unknown: name };
  const cluster = readCluster(word, page);
  if (cluster.unknown && page.named.has(name)) return { mayTakeNext: true };
  return cluster.unknown && page.hasWordFlags ? { unknown: name } : cluster;
}

/** The documented flag that `name` is, negates or abbreviates. */
function longName(name: string, { named, hasWordFlags }: Documented): string | undefined {
  const plain = name.replaceAll('_', '-');
  const spellings = [name, plain, plain.replace(/(?<=^--?[a-z]?)no-?/i, ''), plain.replace(/^--?/, '$&no-')];
  // Programs with flags such as `-name` mostly take either number of dashes.
  if (hasWordFlags && name.length > 3) spellings.push(name.startsWith('--') ? name.slice(1) : `-${name}`);
  const exact = spellings.find((spelling) => named.has(spelling));
  if (exact || name.length < 3) return exact;
  return [...named].find((flag) => flag.startsWith(name));
}

function readCluster(word: string, { listed, named }: Documented): Reading {
  const letters = [...word.slice(1)];
  for (const [index, letter] of letters.entries()) {
    const flag = `-${letter}`;
    if (!/[a-z]/i.test(letter)) break;
    if (!named.has(flag)) return { unknown: flag };
    // The rest of the word may be this flag's value.
    if (listed.get(flag) ?? true) return { mayTakeNext: index === letters.length - 1 };
  }
  return { mayTakeNext: false };
}
