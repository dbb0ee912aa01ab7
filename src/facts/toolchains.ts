import { join } from 'node:path';
import { smallText } from './sources.js';

export interface Toolchain {
  name: string;
  /** To set up, build, check and test, as far as the project's files tell. */
  commands: string[];
}

interface Top {
  has(name: string): boolean;
  read(name: string): Promise<string>;
}

type Detector = (top: Top) => Promise<Toolchain | undefined>;

const TASKS = ['build', 'test', 'check', 'lint', 'typecheck', 'format', 'dev', 'start'];
const NODE_LOCKS = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' };

/** Those whose commands follow from one file's being there. */
const BY_MARKER: [marker: string, name: string, ...commands: string[]][] = [
  ['Cargo.toml', 'Cargo', 'cargo build', 'cargo test'],
  ['go.mod', 'Go modules', 'go build ./...', 'go test ./...'],
  ['CMakeLists.txt', 'CMake', 'cmake -B build && cmake --build build', 'ctest --test-dir build'],
  ['meson.build', 'Meson', 'meson setup build && meson compile -C build', 'meson test -C build'],
  ['mix.exs', 'Mix', 'mix compile', 'mix test'],
  ['Package.swift', 'SwiftPM', 'swift build', 'swift test'],
  ['build.zig', 'zig build', 'zig build'],
  ['Gemfile', 'Bundler', 'bundle install'],
  ['composer.json', 'Composer', 'composer install'],
  ['Dockerfile', 'Docker'],
  ...['compose.yaml', 'compose.yml', 'docker-compose.yml', 'docker-compose.yaml'].map(
    (marker): [string, string, string] => [marker, 'Docker Compose', 'docker compose up'],
  ),
];

const DETECTORS: Detector[] = [
  (top) => taskRunner(top, 'make', ['GNUmakefile', 'makefile', 'Makefile']),
  (top) => taskRunner(top, 'just', ['justfile', 'Justfile']),
  node,
  python,
  async ({ has }) => (has('pom.xml') ? wrapped('Maven', has('mvnw') ? './mvnw' : 'mvn', 'package') : undefined),
  async ({ has }) =>
    has('build.gradle') || has('build.gradle.kts')
      ? wrapped('Gradle', has('gradlew') ? './gradlew' : 'gradle', 'build')
      : undefined,
];

/** `files` are the project's ordinary files, from its root. Every command is made of fixed words, never of theirs. */
export async function findToolchains(root: string, files: readonly string[]): Promise<Toolchain[]> {
  const has = (name: string): boolean => files.includes(name);
  const top = { has, read: async (name: string) => (has(name) ? smallText(join(root, name)) : '') };
  const detected = await Promise.all(DETECTORS.map((detect) => detect(top)));
  const marked = BY_MARKER.filter(([marker]) => has(marker)).map(([, name, ...commands]) => ({ name, commands }));
  const dotnet = files.some((path) => /^[^/]+\.(?:slnx?|[cf]sproj)$/.test(path));
  return [
    ...detected.flatMap((found) => found ?? []),
    ...marked,
    ...(dotnet ? [wrapped('.NET', 'dotnet', 'build')] : []),
  ];
}

function wrapped(name: string, program: string, build: string): Toolchain {
  return { name, commands: [`${program} ${build}`, `${program} test`] };
}

async function taskRunner({ has, read }: Top, program: string, names: string[]): Promise<Toolchain | undefined> {
  const file = names.find(has);
  if (!file) return undefined;
  const targets = [...(await read(file)).matchAll(/^([\w-]+(?: +[\w-]+)*) *:(?!:?=)/gm)].flatMap(([, found = '']) =>
    found.split(' '),
  );
  const commands = TASKS.filter((task) => targets.includes(task)).map((task) => `${program} ${task}`);
  return { name: program, commands: targets.includes('build') ? commands : [program, ...commands] };
}

async function node({ has, read }: Top): Promise<Toolchain | undefined> {
  if (!has('package.json')) return undefined;
  const { scripts, packageManager } = parsedOrEmpty(await read('package.json'));
  const declared = /^(?:npm|pnpm|yarn|bun)(?=@)/.exec(String(packageManager))?.[0];
  const manager = declared ?? Object.entries(NODE_LOCKS).find(([lock]) => has(lock))?.[1] ?? 'npm';
  const tasks = TASKS.filter((task) => typeof scripts?.[task] === 'string' && !/no test specified/.test(scripts[task]));
  return { name: manager, commands: [`${manager} install`, ...tasks.map((task) => `${manager} run ${task}`)] };
}

function parsedOrEmpty(json: string): { scripts?: Record<string, unknown>; packageManager?: unknown } {
  try {
    return JSON.parse(json) ?? {};
  } catch {
    return {};
  }
}

async function python({ has, read }: Top): Promise<Toolchain | undefined> {
  const manifests = ['pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt', 'requirements-dev.txt'].filter(has);
  if (manifests.length === 0) return undefined;
  const text = (await Promise.all(manifests.map(read))).join('\n');
  const isPackage = has('pyproject.toml') || has('setup.py');
  const manager = has('uv.lock') ? 'uv' : text.includes('[tool.poetry') || has('poetry.lock') ? 'poetry' : 'pip';
  const install = {
    uv: 'uv sync',
    poetry: 'poetry install',
    pip: isPackage ? 'pip install -e .' : 'pip install -r requirements.txt',
  }[manager];
  const checks = [
    (/\bpytest\b/.test(text) || has('pytest.ini') || has('conftest.py') || has('tests/conftest.py')) && 'pytest',
    has('manage.py') && 'python manage.py test',
    /\bruff\b/.test(text) && 'ruff check',
  ].filter(Boolean);
  const prefix = manager === 'pip' ? '' : `${manager} run `;
  return { name: manager, commands: [install, ...checks.map((check) => prefix + check)] };
}
