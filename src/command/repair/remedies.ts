// Errors that do not spell out their cure, though it is always the same.
import { join, resolve } from 'node:path';
import { nearest } from '../../core/nearest.js';
import { namesInFolder, targetStats } from '../../system/names.js';
import { selfAndAncestors } from '../../system/paths.js';
import { repositoryOf } from '../../system/project.js';
import { userTextAt } from '../../system/read-file.js';
import type { SimpleCommand } from '../syntax/command.js';
import { operandsOf } from './counterparts.js';
import { escaped, type FailedLine, pathStats, type Repair, repairOf, withFlag, withWord } from './failed-line.js';
import { unknownGitNames } from './git-names.js';
import { currentBranch, packageOf, repositoryNames } from './names.js';
import { headOf } from './permission.js';
import { safeguardsOf } from './safeguards.js';
import { INTERPRETS } from './signs.js';
import { PYTHON_PACKAGES, WITH_SUBCOMMANDS } from './vocabulary.js';

interface Remedy {
  /** Fits the program and its arguments, with spaces between. */
  on: RegExp;
  /** Fits the output. */
  sign: RegExp;
  reason: string;
  /** The new line, if the facts agree. `found` is what the sign's groups caught. */
  mend(command: SimpleCommand, failed: FailedLine, found: string[]): string | false | undefined;
}

const TAR_MARK_AT = 257;

const REMEDIES: Remedy[] = [
  {
    on: /^git push(?: -u)?(?: \w[\w./-]*){0,2}$/,
    sign: /\((?:fetch first|non-fast-forward)\)[\s\S]*git pull/,
    reason: 'the remote has commits that are not here',
    mend(command, { text, facts }) {
      const [, ...target] = operandsOf(command);
      // A pull merges into the branch that is checked out, whichever was pushed.
      const isCurrent = !target[1] || target[1] === currentBranch(facts.cwd);
      return isCurrent && `${['git pull', ...target].join(' ')} && ${text}`;
    },
  },
  {
    on: /^git pull\b/,
    sign: /git branch --set-upstream-to=\S+\/<.+> ([\w./-]+)$/m,
    reason: 'the branch follows no remote one yet',
    mend(_, { text, facts }, [branch = '']) {
      const names = repositoryNames(facts.cwd);
      const [upstream, rival] = new Set(names.filter((remote) => names.includes(`${remote}/${branch}`)));
      return upstream && !rival && `git branch --set-upstream-to=${escaped(upstream)}/${branch} ${branch} && ${text}`;
    },
  },
  {
    on: /^git (?:pull|rebase|merge|checkout|switch|cherry-pick)\b(?!.* --(?:continue|skip|abort))/,
    sign: /or stash them|you have unstaged changes|index contains uncommitted changes/i,
    reason: 'your uncommitted changes are put aside meanwhile',
    mend: (_, { text }) => `git stash && ${text} && git stash pop`,
  },
  {
    on: /^git (?:merge|pull)\b/,
    sign: /refusing to merge unrelated histories/,
    reason: 'the two histories share no commit',
    mend: ({ args: [verb] }, { text }) => verb && withFlag(text, verb, '--allow-unrelated-histories'),
  },
  {
    on: /^git (?:commit|stash|submodule)\b/,
    sign: /^\S+ pathspec '([^']+)'/,
    reason: 'git does not track that file yet',
    mend: ({ args }, failed, [path = '']) =>
      args.some((word) => word.value === path && pathStats(word, failed)) &&
      `git add -- ${escaped(path)} && ${failed.text}`,
  },
  {
    on: /^git (?:checkout|switch) [a-z][\w/-]*$/i,
    sign: /^.*$/,
    reason: 'there is no such branch, so this makes it',
    mend(command, failed) {
      const [verb] = command.args;
      const [{ word, names = [] } = {}] = unknownGitNames(command, failed);
      const isLike = (name: string): boolean =>
        !!word && (name.includes(word.text) || !!nearest(word.text, [name], 2) || word.text.split('/')[0] === name);
      const isNew = word && names.length > 0 && ![...names, ...namesInFolder(failed.facts.cwd)].some(isLike);
      const isHash = /^[\da-f]{6,}$/.test(word?.text ?? '');
      return isNew && !isHash && verb && withFlag(failed.text, verb, verb.text === 'switch' ? '-c' : '-b');
    },
  },
  {
    on: /^git branch -[dD] [\w./-]+$/,
    sign: /^.*$/,
    reason: 'git does not delete the branch that is checked out',
    mend({ args }, { text, facts: { cwd } }) {
      const [trunk, rival] = ['main', 'master'].filter((name) => repositoryNames(cwd).includes(name));
      const branch = currentBranch(cwd);
      return trunk && !rival && trunk !== branch && args[2]?.text === branch && `git checkout ${trunk} && ${text}`;
    },
  },
  {
    on: /^git pull (?:git@\S+:|https?:\/\/)\S+$/,
    sign: /\S/,
    reason: 'there is no repository here to pull into',
    mend: ({ args: [verb] }, { text, facts }) => verb && !repositoryOf(facts.cwd) && withWord(text, verb, 'clone'),
  },
  {
    on: /^(?:git|hg|svn) (?:status|log|diff)$/,
    sign: /\S/,
    reason: 'this repository is of another kind',
    mend({ name, program = '' }, { text, facts }) {
      const kinds = [...selfAndAncestors(facts.cwd)].flatMap((folder) =>
        ['git', 'hg', 'svn'].filter((kind) => targetStats(join(folder, `.${kind}`))),
      );
      return name && kinds[0] && !kinds.includes(program) && withWord(text, name, kinds[0]);
    },
  },
  {
    on: /^(?:tar -?[vzjJ]*x[vzjJ]*f|unzip|gunzip) \S+$/,
    sign: /\S/,
    reason: 'the archive is of another kind',
    mend({ program, args }, { text, line, facts }) {
      const file = line.commands.length === 1 && /^[^<>]+$/.test(text) && args.at(-1)?.value;
      const path = resolve(facts.cwd, file || '.');
      const head = targetStats(path)?.isFile() ? headOf(path, TAR_MARK_AT + 5) : '';
      const isTar =
        head.startsWith('ustar', TAR_MARK_AT) ||
        (program === 'unzip' && /\.t(?:ar\.)?[gx]z$/.test(file || '') && head !== '');
      const opener = head.startsWith('PK\x03\x04') ? 'unzip' : isTar && 'tar -xf';
      return file && opener && !opener.startsWith(program ?? '') && `${opener} ${escaped(file)}`;
    },
  },
  {
    on: /^tar -[a-eg-z]*f[vzjJ]+ /,
    sign: /\S/,
    reason: 'the name of the archive has to follow f',
    mend: ({ args: [flags, archive] }, failed) =>
      flags &&
      archive &&
      !(flags.text.includes('c') && pathStats(archive, failed)) &&
      withWord(failed.text, flags, `${flags.text.replace('f', '')}f`),
  },
  {
    on: /^(?:pip[\d.]*|\S+(?: -m)? pip) install (?!.*-r)/,
    sign: /\S\.txt/,
    reason: 'a list of packages takes -r',
    mend({ args }, failed) {
      const at = args.findIndex((word) => word.text.endsWith('.txt') && pathStats(word, failed));
      const before = args[at - 1];
      return before?.text === 'install' && withFlag(failed.text, before, '-r');
    },
  },
  {
    on: /^apt-get (?:search|show|list|policy)\b/,
    sign: /^E: /,
    reason: 'apt-get has no such operation, and apt has',
    mend: ({ name }, { text }) => name && withWord(text, name, 'apt'),
  },
  {
    on: /^java \w+\.(?:class|java)$/,
    sign: /\b(\w+)\.(?:class|java)$/m,
    reason: 'java takes the name of a class',
    mend: ({ args: [file] }, { text, facts }, [name = '']) =>
      file?.text.startsWith(`${name}.`) && targetStats(join(facts.cwd, `${name}.class`)) && withWord(text, file, name),
  },
  {
    on: /^(?:pacman|yay|paru) -[dfqrstuv][a-z]*(?: |$)/,
    sign: /invalid option|no operation specified/,
    reason: 'its operation is a capital letter',
    mend: ({ args: [flags] }, { text }) =>
      flags && withWord(text, flags, flags.text.slice(0, 2).toUpperCase() + flags.text.slice(2)),
  },
  {
    on: /^g?sed /,
    sign: /\Ws\W|substitute/,
    reason: 'its `s` command is not closed',
    mend: ({ args }, { text }) =>
      args.reduceRight((line, { value = '', end }) => {
        if (!end || !/^(?:-e)?s\/(?:\\.|[^/\\])+\/(?:\\.|[^/\\;])+$/.test(value)) return line;
        const at = /['"]/.test(text[end - 1] ?? '') ? end - 1 : end;
        return `${line.slice(0, at)}/${line.slice(at)}`;
      }, text),
  },
  {
    on: /^(?:\w+-)?open (?:[\w-]+\.)+(?:com|org|net|edu|gov|io|dev|info)(?:\/\S*)?$/,
    sign: /\S/,
    reason: 'no file has that name, and an address needs its scheme',
    mend: ({ args: [site] }, failed) =>
      site && !pathStats(site, failed) && withWord(failed.text, site, `https://${escaped(site.text)}`),
  },
  {
    on: /^/,
    sign: /^(?:ModuleNotFound|Import)Error: No module named '?(\w+)'?$/m,
    reason: 'a Python package is missing',
    mend({ name, program = '' }, { text, facts: { cwd, environment } }, [module = '']) {
      // Anyone can publish under a name that is a slip, so only a known or declared package is installed.
      const declared = ['requirements.txt', 'pyproject.toml'].map((file) => userTextAt(join(cwd, file))).join('\n');
      const known = PYTHON_PACKAGES.find((entry) => entry.split('=')[0] === module)?.replace(/.*=/, '');
      const wanted = known ?? (new RegExp(`^(?:\\s+")?${module}(?:[=<>~"]|$)`, 'im').test(declared) && module);
      const python = program.startsWith('python') ? name?.value : program.endsWith('.py') && 'python3';
      const isOutsideVenv = !environment.VIRTUAL_ENV && ['.venv', 'venv'].some((one) => targetStats(join(cwd, one)));
      return wanted && python && !isOutsideVenv && `${escaped(python)} -m pip install ${wanted} && ${text}`;
    },
  },
  {
    on: /^(?:npm|pnpm|yarn|bun) (?!i\b|install|ci|add)/,
    sign: /: (?:command )?not found|Cannot find (?:module|package) '[\w@]/,
    reason: "the project's packages are not installed",
    mend({ program }, { text, facts: { cwd } }) {
      const { dependencies, devDependencies } = packageOf(cwd);
      const isMissing = (dependencies ?? devDependencies) && !targetStats(join(cwd, 'node_modules'));
      return isMissing && `${program} install && ${text}`;
    },
  },
  {
    on: /^(?:docker|podman) (?:push|.* [\w-]+[.:][\w.:-]+\/\w)/,
    sign: /docker login|access to the resource is denied|unauthorized: authentication required|no basic auth/,
    reason: 'the registry wants a login',
    mend({ program, args }, { text }) {
      const host = args.map((word) => /^[\w-]+(?:[.:][\w-]+)+(?=\/)/.exec(word.text)?.[0]).findLast(Boolean);
      return `${program} login ${host ? `${host} ` : ''}&& ${text}`;
    },
  },
  {
    on: /^[\w-]+ (?!login|auth)/,
    sign: /not (?:authenticated|logged in)|session (?:has )?expired/i,
    reason: 'it wants a login',
    mend: ({ program = '' }, { text, output = [] }) =>
      !INTERPRETS.test(program) &&
      output.some((row) => /(?<!\w )['"`]?\blogin\b|use ['"`]login/i.test(row)) &&
      `${program} login && ${text}`,
  },
  {
    on: /^(?!git)[\w-]+ (?!init)/,
    sign: /^Error: .*initiali[sz]ation required/im,
    reason: 'it has to be set up here first',
    mend: ({ program = '', args }, { text }) =>
      WITH_SUBCOMMANDS.has(program) && !args[0]?.text.startsWith('-') && `${program} init && ${text}`,
  },
];

export function knownRemedy(command: SimpleCommand, failed: FailedLine): Repair | undefined {
  const { program, args, assignments } = command;
  // A step before the line has to work in the same place and as the same user, and a trial gets none.
  const isPlain = failed.line.commands.length === 1 && assignments.length === 0 && safeguardsOf(command).length === 0;
  const called = [program, ...args.map(({ text }) => text)].join(' ');
  const output = failed.output?.join('\n').trim() ?? '';
  for (const { on, sign, reason, mend } of REMEDIES) {
    const found = on.test(called) && sign.exec(output);
    const repair = found && repairOf(mend(command, failed, found.slice(1)), reason);
    if (repair && (isPlain || !repair.command.includes(`&& ${failed.text}`))) return repair;
  }
  return undefined;
}
