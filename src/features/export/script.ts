import { hostname } from 'node:os';
import { dirname } from 'node:path';
import { createPatch } from 'diff';
import type { FileEdit } from '../../core/approval.js';
import { PLACEHOLDER } from '../../privacy/secrets/placeholder.js';
import { quoteAt } from '../../privacy/secrets/shell-quoting.js';
import type { Step } from '../../store/steps.js';

export interface Script {
  text: string;
  /** The steps that it repeats, and those that it only names in a comment. */
  repeated: number;
  named: number;
  /** The variables that stand for secrets. */
  variables: string[];
}

export interface ScriptSources {
  edits: ReadonlyMap<string, FileEdit[]>;
  /** For steps that were recorded with none. */
  shell: string;
  redact(text: string): string;
}

const SHELLS = /^(?:bash|zsh|fish|sh|dash|ksh)$/;
const MAY_MOVE = /\b(?:cd|pushd|popd|source|z)\b/;
const ONLY_MOVES = /^cd(?: [^;&|\n]*)?$/;

/** A script that takes these steps again, each in its folder, and stops at the first that fails. */
export function asScript(steps: readonly Step[], { edits, shell: usual, redact }: ScriptSources): Script {
  const shell = steps.findLast((step) => isHere(step) && SHELLS.test(step.program ?? ''))?.program ?? usual;
  const isFish = shell === 'fish';
  const quoted = (text: string): string =>
    /^[\w/.-]+$/.test(text) ? text : `'${isFish ? text.replace(/['\\]/g, '\\$&') : text.replaceAll("'", `'\\''`)}'`;
  const secrets = new Map<string, string>();
  const lines: string[] = [];
  const script = { repeated: 0, named: 0 };
  let folder: string | undefined;

  // `set -e` passes over a failure on the left of `&&`, and minds one that the command itself did not.
  const checked = (code: string): string => {
    if (isFish) return `${code}\nor exit`;
    return /[\n#]|[&;\\]$/.test(code) ? `{\n${code}\n} || exit` : `${code} || exit`;
  };
  const name = (why: string, text: string): void => {
    lines.push(`# Not repeated, since ${why}:`, ...text.split(/\r\n?|\n/).map((line) => `#   ${line}`));
    script.named++;
  };
  const repeat = (code: string, cwd = folder): void => {
    if (cwd !== folder && cwd) lines.push(checked(`cd ${quoted(cwd)}`));
    folder = MAY_MOVE.test(code) ? undefined : cwd;
    lines.push(checked(spellSecrets(code, secrets, isFish)));
    script.repeated++;
  };
  const writing = ({ path, before, after }: FileEdit): string =>
    before === undefined
      ? `mkdir -p ${quoted(dirname(path))} && printf %s ${quoted(redact(after))} > ${quoted(path)}`
      : `printf %s ${quoted(redact(createPatch('file', before, after)))} | patch --forward --binary ${quoted(path)}`;

  for (const step of steps) {
    const { command, program = shell, host, cwd } = step;
    const files = edits.get(step.call_id);
    if (command === undefined) {
      if (files) for (const file of files) repeat(writing(file));
      else name('the text of this edit is no longer known', (step.paths ?? [step.path]).join('\n'));
    } else if (!isHere(step)) name(`it ran on ${(host ?? 'another machine').replace(/\s/g, ' ')}`, command);
    else if (program !== shell && (isFish || program === 'fish' || !SHELLS.test(program)))
      name(`it was typed into ${program.replace(/\s/g, ' ')}`, command);
    else if (!ONLY_MOVES.test(command) || !cwd) repeat(command.trim(), cwd);
  }
  const variables = [...secrets.values()];
  const guards = variables.map((variable) =>
    isFish
      ? `set -q ${variable}; or begin; echo 'Set ${variable} to the secret that it stands for.' >&2; exit 1; end`
      : `: "\${${variable}:?set it to the secret that it stands for}"`,
  );
  return { ...script, variables, text: `${[`#!/usr/bin/env ${shell}`, ...guards, ...lines].join('\n')}\n` };
}

/** Release 0.1.0 recorded only the host. */
function isHere({ remote, host }: Step): boolean {
  return remote === undefined ? !host || host.split('.')[0] === hostname().split('.')[0] : !remote;
}

/** Puts a variable in place of each placeholder, quoted for where it stands. */
function spellSecrets(code: string, variables: Map<string, string>, isFish: boolean): string {
  return code.replace(PLACEHOLDER, (placeholder: string, position: number) => {
    const variable = variables.get(placeholder) ?? `SECRET_${variables.size + 1}`;
    variables.set(placeholder, variable);
    const quote = quoteAt(code, position, isFish);
    if (quote === undefined) return isFish ? `{$${variable}}` : `\${${variable}}`;
    return `${quote}"$${variable}"${quote}`;
  });
}
