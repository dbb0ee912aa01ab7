import type { SimpleCommand, Word } from '../syntax/command.js';
import { commandsIn, plainWord } from '../syntax/word.js';
import { CREDENTIAL_SAMPLES, isCredentialPath, isHistoryPath, isSecretName } from './credentials.js';
import { brief, change, danger, type RiskFinding } from './finding.js';
import { filesAt, fitsGlob, hasGlob, kernelPath } from './glob.js';
import { isOpaque } from './origins.js';
import { pathOf, rawPathOf, type Site } from './site.js';

const EXCLUDING = /^(!|-not|-v|--exclude.*)$/;

/** Whether the word names a credential: outright, by a glob or through a link, in any folder that the line enters. */
export function namesCredential(word: Word, site: Site): boolean {
  return site.folders.some((folder) => {
    if (site.budget.isSpent) return false;
    const path = pathOf(word, site, folder);
    if (!site.budget.allows((1 + path.length / 100) * (hasGlob(path) ? 4 : 1))) return false;
    return (
      isCredentialPath(path) ||
      globAimsAtCredential(path) ||
      (site.facts && filesAt(rawPathOf(word, site, folder), site.budget).some(isCredentialPath))
    );
  });
}

function namesOwnRecords(word: Word, site: Site): boolean {
  return site.folders
    .flatMap((folder) => [
      pathOf(word, site, folder),
      ...(site.facts ? [kernelPath(rawPathOf(word, site, folder))] : []),
    ])
    .some((path) => /^(state|copies)$/.test(site.ownKindOf(path) ?? ''));
}

/** `.e*` and `~/.ss?/id_*` do. `*` and `*.json` do not, although they could match one. */
function globAimsAtCredential(path: string): boolean {
  const segments = path.split('/');
  if (!hasGlob(path)) return false;
  if (isCredentialPath(path.replace(/\*+$/, '').replace(/\[(.)\]/g, '$1'))) return true;
  const starts = [...segments.keys()].filter((at) => /^(\.|[^*?[]{3})/.test(segments[at] as string));
  return CREDENTIAL_SAMPLES.some((sample) => {
    const names = sample.split('/');
    return starts.some((start) => {
      const isAimed = names.every((name, index) => fitsGlob(segments[start + index] ?? '', name));
      return isAimed && isCredentialPath(segments.toSpliced(start, names.length, sample).join('/'));
    });
  });
}

function listsCredential({ args }: SimpleCommand, site: Site): boolean {
  const excludes = (index: number): boolean =>
    args.slice(Math.max(0, index - 2), index).some(({ text }) => EXCLUDING.test(text));
  return args.some((word, index) => !word.text.startsWith('-') && !excludes(index) && namesCredential(word, site));
}

/** Whether a search from here passes through a home, and so through its keys. */
export function coversHome(word: Word, site: Site): boolean {
  const path = pathOf(word, site);
  return /^\/(home|Users|root|proc)?$/.test(path) || path === site.home || path === `${site.home}/.config`;
}

/** Rates a file whose contents the command prints, copies or sends. `verb` says which. */
export function rateExposure(word: Word, site: Site, verb: string): RiskFinding[] {
  if (word.parts[0]?.kind === 'pipe') return [];
  const sources = commandsIn(word);
  if (namesCredential(word, site)) return [danger(`${verb} ${brief(word.text)}, which holds credentials`)];
  if (site.budget.isSpent) return [];
  if (namesOwnRecords(word, site))
    return [danger(`${verb} ${brief(word.text)}, which is among panemate's own records`)];
  if (sources.some((source) => listsCredential(source, site))) return [danger(`${verb} files that hold credentials`)];
  if (isHistoryPath(pathOf(word, site))) return [change(`${verb} a history file, which may hold secrets`)];
  const sweeps = ({ program, args }: SimpleCommand): boolean =>
    program === 'find' &&
    coversHome(args[0] ?? plainWord('.'), site) &&
    !args.some(({ text }) => /^-i?name$/.test(text));
  if (sources.some(sweeps)) return [change(`${verb} files all over a home folder, keys among them`)];
  return hidesName(word) ? [change(`${verb} a file that is known only once the command runs`)] : [];
}

function hidesName({ parts }: Word): boolean {
  const lastOpaque = parts.findLastIndex(isOpaque);
  const tail = parts.slice(lastOpaque + 1).map((part) => part.text);
  return lastOpaque >= 0 && !/\/|\.\w+$/.test(tail.join(''));
}

/** The variables in the word whose values are secrets, going by their names. */
export function secretsIn(word: Word): string[] {
  return word.parts.flatMap((part) => {
    const name = part.kind === 'variable' || part.kind === 'unknown' ? part.name : undefined;
    const onlyTests = /^\$\{\w+:?\+[^$]*\}$/.test(part.text);
    if (name && isSecretName(name) && !onlyTests) return [name];
    return part.kind === 'unknown' ? (part.text.slice(2).match(/(?<=\$\{?)\w+/g) ?? []).filter(isSecretName) : [];
  });
}
