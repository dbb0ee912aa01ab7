import type { Loader, Message } from 'esbuild';
import type { Environment } from '../../core/shell.js';
import { runProgram } from '../../system/run.js';

export interface SyntaxFault {
  line?: number;
  message: string;
}

/** Parses, and runs nothing of the text. Undefined when it cannot tell. */
export type Checker = (text: string, environment: Environment) => Promise<SyntaxFault[] | undefined>;

const TIMEOUT_MS = 5000;
/** zsh and fish number the lines only of a script that is named. */
const INPUT = '/dev/stdin';

/** `fault` finds the line and the message in what the program says. */
function program(name: string, args: string[], fault: RegExp): Checker {
  return async (input, environment) => {
    const needsPipe = args.includes(INPUT);
    const ran = await runProgram(name, args, { environment, isolated: true, input, needsPipe, timeoutMs: TIMEOUT_MS });
    if (ran.status === undefined) return undefined;
    return [...ran.stderr.matchAll(fault)].map(([, line, message = '']) => ({
      line: Number(line) || undefined,
      message,
    }));
  };
}

/** `-I` keeps the current folder and PYTHONPATH off the import path. */
function python(statement: string, errorType: string, report: string, flags = ['-S']): Checker {
  const script = `import sys\nsource = sys.stdin.buffer.read().decode()\ntry: ${statement}\nexcept ${errorType} as e: sys.exit("@%s %s" % (${report}))`;
  return program('python3', ['-I', ...flags, '-W', 'ignore', '-c', script], /^@(\w+) (.*)/gm);
}

function esbuild(loader: Loader): Checker {
  return async (text) => {
    const { transform } = await import('esbuild');
    return transform(text, { loader, logLevel: 'silent' }).then(
      () => [],
      ({ errors }: { errors?: Message[] }) =>
        errors?.map(({ text, location }) => ({ line: location?.line, message: text })),
    );
  };
}

const json: Checker = async (text, environment) => {
  try {
    JSON.parse(text);
    return [];
  } catch {
    // Node's own message often has no position, and quotes a slice of the text, which could be half of a secret.
    const faults = await esbuild('json')(text, environment).catch(() => undefined);
    return faults?.length ? faults : [{ message: 'This is not valid JSON' }];
  }
};

const toml: Checker = async (text) => {
  const { parse, TomlError } = await import('smol-toml');
  try {
    parse(text, { integersAsBigInt: 'asNeeded' });
    return [];
  } catch (error) {
    return error instanceof TomlError
      ? [{ line: error.line, message: error.message.replace(/\n[\s\S]*/, '') }]
      : undefined;
  }
};

const SHELL_FAULT = /^.*?(\d+): (.*(?:syntax error|unexpected|conditional|here-document).*)/gim;

export const CHECKERS = {
  json,
  toml,
  javascript: esbuild('jsx'),
  typescript: esbuild('ts'),
  tsx: esbuild('tsx'),
  bash: program('bash', ['--norc', '--noprofile', '-O', 'extglob', '-n'], SHELL_FAULT),
  sh: program('sh', ['-n'], SHELL_FAULT),
  zsh: program('zsh', ['-f', '-n', INPUT], /^.*?:(\d*):? ((?:parse error|unmatched|condition expected).*)/gm),
  fish: program('fish', ['--no-config', '--no-execute', INPUT], /^(?:fish|.*\(line (\d+)\)): (.*)(?=\n.*\n *\^)/gm),
  python: python('compile(source, "", "exec", dont_inherit=True)', 'SyntaxError', 'e.lineno, e.msg'),
  yaml: python(
    'import yaml; list(yaml.compose_all(source, yaml.SafeLoader))',
    'yaml.MarkedYAMLError',
    'e.problem_mark.line + 1, e.problem',
    [],
  ),
  xml: python(
    'import pyexpat; pyexpat.ParserCreate().Parse(source, True)',
    'pyexpat.error',
    'e.lineno, pyexpat.ErrorString(e.code)',
  ),
  go: program('gofmt', ['-e', '-l'], /^<standard input>:(\d+):\d+: (.*)/gm),
} satisfies Record<string, Checker>;
