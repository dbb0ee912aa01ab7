import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { EXTERNAL } from '../../scripts/bundle.js';
import { scratchFolder, testHome } from '../support/home.js';
import { missing, ROOT } from '../support/programs.js';
import { calls, proposes, says, scriptedOllama } from '../support/scripted-ollama.js';

const CONSUMER = {
  'package.json': '{ "type": "module" }',
  'tsconfig.json': JSON.stringify({
    compilerOptions: {
      target: 'ES2023',
      module: 'NodeNext',
      strict: true,
      types: ['node'],
      typeRoots: [join(ROOT, 'node_modules/@types')],
    },
    files: ['weather.ts'],
  }),
  'weather.ts': `
    import { getToolHandler, tool, type ToolContext, type ToolResult } from 'panemate';
    import { injectChunks } from 'panemate/testing';
    import * as z from 'zod';

    export class Weather {
      @tool({ name: 'weather', description: 'The weather in a town.', schema: z.object({ town: z.string() }) })
      weather({ town }: { town: string }): ToolResult {
        return { action: 'result', output: 'Rain in ' + town };
      }
    }
    // @ts-expect-error This would pass if the types were lost.
    export const wrong: ToolResult = { action: 'shrug' };
    const result = await getToolHandler('weather')?.({ town: 'Oslo' }, {} as ToolContext, false);
    const text: string = injectChunks([{ content: 'Hel' }, { content: 'lo' }]).fullResponse;
    console.log(JSON.stringify([result, text]));`,
};

/** With the developer's own npm cache and registry. Install scripts are off, as they are by default from npm 12. */
function npm(cwd, ...args) {
  const env = { npm_config_prefer_offline: 'true', npm_config_audit: 'false', npm_config_ignore_scripts: 'true' };
  return execa('npm', args, { cwd, env });
}

/** The working tree as a repository of one commit, with no packages and no bundle. */
function freshClone() {
  const folder = scratchFolder();
  const listed = execFileSync('git', ['ls-files', '-zco', '--exclude-standard'], { cwd: ROOT, encoding: 'utf8' });
  for (const file of listed.split('\0').filter((name) => name && existsSync(join(ROOT, name)))) {
    cpSync(join(ROOT, file), join(folder, file));
  }
  const { env } = testHome({ '.gitconfig': '[user]\nname = test\nemail = test@example.com\n' });
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'All']]) {
    expect(spawnSync('git', args, { cwd: folder, env }).status).toBe(0);
  }
  return folder;
}

/** The model proposes a command, it runs, and its output goes back to the model. */
async function expectMainJob(program, ...firstArgs) {
  const ollama = await scriptedOllama([proposes('echo "$((6 * 7)) in $PWD"'), says('It is done.')]);
  const { home, env } = testHome({ '.npmrc': 'update-notifier=false\n' });
  const { stdout } = await execa(program, [...firstArgs, 'ask', '--yes', 'multiply'], {
    cwd: home,
    env: { ...env, OLLAMA_HOST: ollama.url },
    extendEnv: false,
    detached: true,
    stdin: 'ignore',
  });
  expect(stdout.trim()).toBe('It is done.');
  expect(ollama.requests[1].messages.at(-1).content).toContain(`42 in ${home}`);
}

async function expectUsableFromTypeScript(project) {
  const inProject = execa({ cwd: project });
  await inProject(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc')]);
  const { stdout } = await inProject(process.execPath, ['weather.js']);
  expect(JSON.parse(stdout)).toEqual([{ action: 'result', output: 'Rain in Oslo' }, 'Hello']);
}

/** A user's tool needs esbuild and zod, and a file in UTF-16 the two packages for encodings. */
async function expectWhatIsNotBundledToLoad(panemate) {
  const files = {
    '.config/panemate/tools/weather.ts': CONSUMER['weather.ts'].replace(
      /.*panemate\/testing.*|\/\/ @ts-expect[\s\S]*/g,
      '',
    ),
    'town.txt': Buffer.from('\ufeffTromsø', 'utf16le'),
  };
  const ollama = await scriptedOllama([
    calls('read_file', { path: 'town.txt' }),
    calls('weather', { town: 'Oslo' }),
    says('It is done.'),
  ]);
  const { home, env } = testHome(files);
  const options = { cwd: home, env: { ...env, OLLAMA_HOST: ollama.url }, extendEnv: false, detached: true };
  await execa(panemate, ['ask', '--yes', 'how is the weather'], { ...options, stdin: 'ignore' });
  const results = ollama.requests.slice(1).map(({ messages }) => messages.at(-1).content);
  expect(results).toEqual([expect.stringContaining('Tromsø'), expect.stringContaining('Rain in Oslo')]);
}

async function expectNamedFilesToExist(panemate, prefix) {
  for (const shell of ['bash', 'zsh', 'fish', 'tmux']) {
    const { stdout } = await execa(panemate, ['init', shell]);
    const named = stdout.match(new RegExp(`${prefix}/[\\w./-]+`, 'g'));
    expect(named.filter((path) => !existsSync(path))).toEqual([]);
  }
}

describe.skipIf(missing('git', 'npm'))('outside the checkout', { timeout: 720_000 }, () => {
  test('a global install from a git URL builds itself once, even when started twice at a time', async () => {
    const prefix = scratchFolder();
    await npm(prefix, 'install', '--global', '--prefix', prefix, `git+file://${freshClone()}`);
    const panemate = join(prefix, 'bin/panemate');
    await Promise.all([expectMainJob(panemate), expectMainJob(panemate)]);
    await expectNamedFilesToExist(panemate, prefix);
  });

  // One test, since each install of the packages costs many seconds.
  test('a fresh clone starts, and `npm pack` gives a built command and a typed library', async () => {
    const clone = freshClone();
    await npm(clone, 'start', '--', '--version');
    await expectMainJob('npm', '--prefix', clone, '--silent', 'start', '--');

    const project = scratchFolder(CONSUMER);
    const { stdout: tarball } = await npm(project, 'pack', '--silent', '--ignore-scripts=false', clone);
    await npm(project, 'install', `./${tarball}`);
    const installed = (path) => join(project, 'node_modules', path);
    const shipped = readdirSync(installed('panemate'), { recursive: true });
    expect(shipped).toEqual(expect.arrayContaining(['dist/main.cjs', 'dist/types/src/index.d.ts', 'man/panemate.1']));
    expect(shipped.filter((path) => /^(src|tools|tests)\b|\.v8$/.test(path))).toEqual([]);
    // Whatever the build writes, such as the web page, must ship.
    const built = readdirSync(join(clone, 'dist'), { recursive: true }).filter((path) => !/^\.|\.v8$/.test(path));
    expect(built.filter((path) => !shipped.includes(`dist/${path}`))).toEqual([]);

    const notices = readFileSync(installed('panemate/dist/THIRD-PARTY-NOTICES.txt'), 'utf8');
    const bundled = [...notices.matchAll(/^(\S+) \d\S* \(.*\)$/gm)].map(([, name]) => name);
    expect(bundled).toEqual(expect.arrayContaining(['openai', '@google/genai', '@anthropic-ai/sdk', 'ollama']));
    const twice = [...new Set(bundled)].filter((name) => existsSync(installed(name)));
    expect(twice).toEqual(['iconv-lite', 'safer-buffer', 'zod']);

    // Only Windows would load koffi.
    expect(EXTERNAL.filter((name) => !existsSync(installed(name)))).toEqual(['koffi']);

    const panemate = installed('.bin/panemate');
    await expectUsableFromTypeScript(project);
    await expectMainJob(panemate);
    await expectWhatIsNotBundledToLoad(panemate);
    await expectNamedFilesToExist(panemate, project);
  });
});
