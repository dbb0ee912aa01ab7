// What `find` reads otherwise than it looks.
import {
  ACTS,
  argumentOf,
  type FindTrap,
  hasLooseOr,
  NAMES,
  OR,
  READS_FILES,
  RUNS,
  type Term,
  term,
  withTest,
} from './find-line.js';
import { quoted } from './stage.js';

const PATTERNS = /^-i?(?:name|path|wholename)$/;

const unquotedPattern: FindTrap = ({ terms }) => {
  const found = terms.find(
    ({ name, values }) => PATTERNS.test(name) && /^[^'"\\$`~{]*[*?][^'"\\$`{]*$/.test(values[0]?.raw ?? ''),
  );
  if (!found) return undefined;
  const mended = term(found.name, quoted(argumentOf(found)));
  return {
    terms: terms.with(terms.indexOf(found), mended),
    why: 'the shell would expand the pattern before find sees it',
  };
};

const bracesInName: FindTrap = ({ terms }) => {
  for (const [index, found] of terms.entries()) {
    const [, before, list, after] = /^([^{$]*)\{([\w.]+(?:,[\w.]+)+)\}([^{$]*)$/.exec(argumentOf(found)) ?? [];
    if (!NAMES.test(found.name) || !list) continue;
    const choices = list.split(',').flatMap((one) => [term('-o'), term(found.name, quoted(before + one + after))]);
    return { terms: terms.toSpliced(index, 1, term('('), ...choices.slice(1), term(')')), why: 'find knows no braces' };
  }
  return undefined;
};

const slashInName: FindTrap = ({ terms }) => {
  const index = terms.findIndex((one) => NAMES.test(one.name) && /^\*.*\/./.test(argumentOf(one)));
  const found = terms[index];
  return (
    found && {
      terms: terms.with(index, { ...found, name: found.name.replace('name', 'path') }),
      why: 'a name holds no slash',
    }
  );
};

const openAction: FindTrap = ({ terms, stage }) => {
  const index = terms.findIndex(({ name }) => RUNS.test(name));
  const found = terms[index];
  const values = found?.values.map(({ value }) => value) ?? [];
  if (!found || values.length === 0 || values.at(-1) === ';') return undefined;
  // In `-exec a {} | b \;` the shell has taken the pipe.
  if (stage.next?.args.some(({ value }) => value === ';' || value === '+')) return undefined;
  const isBatch = values.at(-1) === '+';
  if (isBatch && values.at(-2) === '{}' && values.filter((value) => value.includes('{}')).length === 1)
    return undefined;
  if (values.some((value) => /^(?!\{\};$).*[;‘’“”]$|^[‘“]/.test(value))) return undefined;
  const raws = found.values.slice(0, isBatch ? -1 : undefined).map(({ raw }) => raw.replace(/^\{\}(?:\\;|\+)$/, '{}'));
  if (!raws.some((raw) => raw.includes('{}'))) raws.push('{}');
  const why = isBatch ? '+ must follow a lone {}' : '-exec must end with \\;';
  return { terms: terms.with(index, term(found.name, ...raws, '\\;')), why };
};

/** `-type f -name a -o -name b -delete` deletes only b, be it a file or not. */
const looseOr: FindTrap = ({ terms }, wish) => {
  if (!hasLooseOr(terms) || terms.some(({ name }) => /^(?:-prune|[(,])$/.test(name))) return undefined;
  const first = terms.findIndex(({ name }) => OR.test(name)) - 1;
  const last = terms.findLastIndex(({ name }) => OR.test(name)) + 1;
  const choices = terms.slice(first, last + 1);
  const [before, after] = [terms.slice(0, first), terms.slice(last + 1)];
  const kind = ({ name }: Term): string => name.replace(/^-i(?=name|path)/, '-');
  const areAlike = choices.every((one, index) =>
    index % 2 ? OR.test(one.name) : kind(one) === kind(choices[0] as Term),
  );
  const shared = [...before, ...after].filter(({ name }) => !/^-(?:(?:max|min)depth|xdev|depth)$/.test(name));
  const isUnclear = before.some(({ name }) => ACTS.test(name)) || /^(?:!|-not)$/.test(before.at(-1)?.name ?? '');
  if (first < 0 || !areAlike || isUnclear || shared.length === 0 || ACTS.test(choices[0]?.name ?? '')) return undefined;
  // `-name keep.txt -o -name '*.txt' -delete` is how one file is spared. Two endings cannot mean that.
  const maySpare = after.length > 0 && !choices.every((one) => OR.test(one.name) || /^\*\.\w+$/.test(argumentOf(one)));
  if (maySpare && wish.spares) return undefined;
  return {
    isWider: maySpare && !wish.text,
    terms: [...before, term('('), ...choices, term(')'), ...after],
    why: 'without brackets, the rest binds to one side of -o',
  };
};

const archiveEachTime: FindTrap = ({ terms }) => {
  const last = terms.at(-1);
  const raws = last?.values.map(({ raw }) => raw) ?? [];
  if (last?.name !== '-exec' || !/^tar -?[a-z]*c[a-z]*f [^{ ]+ \{\} \\;$/.test(raws.join(' '))) return undefined;
  return { terms: terms.with(-1, term('-exec', ...raws.with(-1, '+'))), why: 'each file would replace the archive' };
};

const danglingOperator: FindTrap = ({ terms }) =>
  /^-(?:or?|a|and)$/.test(terms.at(-1)?.name ?? '')
    ? { terms: terms.slice(0, -1), why: 'nothing follows the operator' }
    : undefined;

const lateOption: FindTrap = ({ terms }) => {
  const isOption = ({ name }: Term): boolean => /^-(?:max|min)depth$/.test(name);
  const options = terms.filter(isOption);
  if (terms.slice(0, options.length).every(isOption) || terms.some(({ name }) => /^(?:[(!]|-not|-or?)$/.test(name)))
    return undefined;
  return { terms: [...options, ...terms.filter((one) => !isOption(one))], why: 'the depth goes before the tests' };
};

const earlyDelete: FindTrap = ({ terms }) => {
  const index = terms.findIndex(({ name }) => name === '-delete');
  const later = terms.slice(index + 1);
  if (
    index < 0 ||
    later.length === 0 ||
    later.some(({ name }) => ACTS.test(name)) ||
    terms.some(({ name }) => OR.test(name))
  )
    return undefined;
  return {
    terms: [...terms.toSpliced(index, 1), term('-delete')],
    why: '-delete would act before the tests that follow it',
  };
};

const foldersAsFiles: FindTrap = ({ terms, stage: { next } }) => {
  if (
    terms.some(
      (one) => /^-(?:x?type|prune|or?)$/.test(one.name) || (NAMES.test(one.name) && /\.\w+$/.test(argumentOf(one))),
    )
  )
    return undefined;
  const action = terms.find(({ name }) => RUNS.test(name))?.values ?? (next?.program === 'xargs' ? next.args : []);
  const program = action.find(({ value }) => /^[a-z]/.test(value))?.value ?? '';
  const isOfFolders = action.some(({ value }) => value.includes('{}/'));
  if (
    !READS_FILES.test(program) ||
    isOfFolders ||
    action.some(({ value }) => /^-[a-z]*r/i.test(value) && program.endsWith('grep'))
  )
    return undefined;
  return { terms: withTest(terms, term('-type', 'f')), why: `${program} cannot read a folder` };
};

export const FIND_SYNTAX = [
  unquotedPattern,
  bracesInName,
  slashInName,
  openAction,
  archiveEachTime,
  danglingOperator,
  looseOr,
  lateOption,
  earlyDelete,
  foldersAsFiles,
];
