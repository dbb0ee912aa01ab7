import { spawnSync } from 'node:child_process';
import { chmodSync, lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { PendingApprovals } from '../../src/agent/gate/pending-approvals.js';
import { reachOf } from '../../src/command/effects/reach.js';
import { diffOfLatest, undoOrRedo } from '../../src/features/undo/undo-or-redo.js';
import { promiseOf } from '../../src/undo/promise.js';
import { UndoStore } from '../../src/undo/store.js';
import { scratchFolder, testHome, writeFiles } from '../support/home.js';
import { PANEMATE, ROOT } from '../support/programs.js';

const SETTINGS = { max_copy_mb: 500, max_total_mb: 2000, max_age_days: 7 };
const SHELL_FLAGS = { bash: ['--norc'], zsh: ['-f'], fish: ['--no-config'], sh: [] };
const GIT_IDENTITY = {
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'test',
  GIT_AUTHOR_EMAIL: 'test@example.invalid',
  GIT_COMMITTER_NAME: 'test',
  GIT_COMMITTER_EMAIL: 'test@example.invalid',
};

/** A working folder inside a home of its own, with real shells and a real store. */
export function project(files = {}, shell = 'bash') {
  const { home, env } = testHome();
  const [cwd, state] = [join(home, 'work'), scratchFolder()];
  mkdirSync(cwd);
  writeFiles(cwd, files);
  const outside = { XDG_STATE_HOME: state, XDG_DATA_HOME: state, XDG_CONFIG_HOME: state, XDG_CACHE_HOME: state };
  const environment = { ...env, ...GIT_IDENTITY, ...outside, XDG_RUNTIME_DIR: state, TMPDIR: state };
  const facts = { program: shell, cwd, environment, aliases: new Map(), functions: new Set() };
  const spawn = (program, command) =>
    spawnSync(program, [...SHELL_FLAGS[program], '-c', command], {
      cwd: facts.cwd,
      env: environment,
      encoding: 'utf8',
      input: '',
    });
  const surroundings = (conversation) => ({
    shell: { place: async () => ({ cwd: facts.cwd, remote: false }) },
    openUndo: async () => self.store(),
    origin: { conversation },
  });
  const self = {
    home,
    cwd,
    state,
    facts,
    path: (name) => join(cwd, name),
    read: (name) => readFileSync(join(cwd, name), 'utf8'),
    settings: { ...SETTINGS },
    /** Tests on a busy machine must not run into the real limit of time. */
    caps: { scanMs: 60_000 },
    /** A new object each time, as after a restart. */
    store: () => new UndoStore(environment, self.settings, self.caps),
    copies: join(state, 'panemate/undo'),
    /** Each question that an undo has asked. */
    cards: [],
    async promise(command) {
      const [reach, store] = [reachOf(command, facts), self.store()];
      return promiseOf(await store.plan(reach), reach, store.home).note;
    },
    tree: () => treeOf(home),
    /** For set-up and checks: it must succeed. */
    sh(command) {
      const { status, stdout, stderr } = spawn('bash', command);
      expect(status, `${command}: ${stderr}`).toBe(0);
      return stdout;
    },
    /** Takes the checkpoint, as an approval does. */
    async begin(command, draft = {}) {
      const [reach, store] = [reachOf(command, facts), self.store()];
      const plan = await store.plan(reach);
      const where = { cwd: reach.cwd, project: store.projectOf(reach.cwd), isOpenEnded: reach.openIn.length > 0 };
      const obstacle = plan.isPartial ? undefined : plan.obstacle;
      const header = { kind: 'change', name: `\`${command}\``, obstacle, ...where, ...draft };
      const { recording } = await store.begin(header, plan.coverage.trees, { passes: () => true });
      await recording.save(plan);
      return recording;
    },
    /** As an approved command runs. `options` is shell code that the review does not get to see. */
    async run(command, options = '', draft = {}) {
      const recording = await self.begin(command, draft);
      spawn(shell, `${options}\n${command}`);
      // A busy machine must not make it a long command, whose undo asks.
      recording.record.header.startedAtMs = Math.max(recording.record.header.startedAtMs, Date.now() - 1000);
      await recording.close();
      await self.store().prune();
    },
    /** With no `answer`, nobody is there to be asked. An answer can be a function of the card. */
    async undoOrRedo(verb, { answer = 'unanswered', conversation, isWholeTask } = {}) {
      const approvals = new PendingApprovals(({ type, card }) => {
        if (type !== 'proposal') return;
        self.cards.push(card);
        const given = typeof answer === 'function' ? answer(card) : answer;
        approvals.answer(card.id, typeof given === 'string' ? { choice: given } : given);
      });
      const request = { verb, within: conversation ? 'conversation' : 'project', isWholeTask };
      const signal = new AbortController().signal;
      return undoOrRedo(request, { ...surroundings(conversation), approvals, signal, permissions: {}, audited() {} });
    },
    /** It must go through, with no question unless there is an answer. Returns what the user is told. */
    async undo(options, verb = 'undo') {
      const { reason, message } = await self.undoOrRedo(verb, options);
      expect(reason, self.cards.at(-1)?.warnings.join(' ')).toBe('complete');
      return message;
    },
    redo: (options) => self.undo(options, 'redo'),
    /** The undo must ask. Returns its warnings, and leaves it unanswered. */
    async question(options, verb = 'undo') {
      expect((await self.undoOrRedo(verb, options)).reason).toBe('needs_approval');
      return self.cards.at(-1).warnings.join('\n');
    },
    diff: (conversation, isWholeTask = false) => diffOfLatest(isWholeTask, surroundings(conversation)),
    /** The real program. With `killAt`, it gets SIGKILL at that one of its changes to the home folder. */
    panemate(args, killAt = 0) {
      const killer = { NODE_OPTIONS: `--require ${join(ROOT, 'tests/undo/killer.cjs')}`, KILL_AT: String(killAt) };
      const env = { ...environment, ...killer };
      return spawnSync(process.execPath, [PANEMATE, ...args], {
        cwd: facts.cwd,
        env,
        encoding: 'utf8',
        detached: true,
      });
    },
    async expectRoundTrip(command, options = '', look = self.tree) {
      const before = look();
      expect(await self.promise(command)).toMatch(/^can be undone/);
      await self.run(command, options);
      const after = look();
      expect(after, `${command} changed nothing`).not.toEqual(before);
      await self.undo();
      expect(look()).toEqual(before);
      await self.redo();
      expect(look()).toEqual(after);
    },
  };
  return self;
}

/** A project with a bit of everything, and links that lead out of it. */
export function furnished(shell = 'bash') {
  const at = project(
    {
      'a.txt': 'alpha\n',
      'b.txt': 'beta\n',
      'C.TXT': 'gamma\n',
      '.hidden.txt': 'hidden\n',
      'my notes.md': 'notes\n',
      'run.sh': 'echo a\n',
      'src/a.txt': 'inner alpha\n',
      'src/deep/er/x.log': Buffer.from([0, 255, 1, 10]),
      'out/src/a.txt': 'old alpha\n',
      'out/keep.log': '',
      '../common/target.txt': 'a target\n',
    },
    shell,
  );
  mkdirSync(at.path('src/empty'), { mode: 0o750 });
  chmodSync(at.path('run.sh'), 0o751);
  chmodSync(at.path('b.txt'), 0o600);
  const links = { link: '../common/target.txt', door: '../common', broken: 'nowhere', 'out/b.txt': '../link' };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, at.path(name));
  return at;
}

/** Each path with its kind, mode and content. Git's own folder is judged through git. */
export function treeOf(folder, prefix = '', tree = {}) {
  for (const name of readdirSync(folder).filter((name) => name !== '.git')) {
    const path = join(folder, name);
    const stats = lstatSync(path);
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isSymbolicLink()) tree[prefix + name] = `link to ${readlinkSync(path)}`;
    else tree[prefix + name] = stats.isFile() ? `file ${mode} ${readFileSync(path, 'latin1')}` : `folder ${mode}`;
    if (stats.isDirectory()) treeOf(path, `${prefix}${name}/`, tree);
  }
  return tree;
}
