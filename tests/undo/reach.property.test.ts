import { existsSync, lstatSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { project } from './project.js';

// No path here, and no link that these commands can make, leads above the test's own home.
const FILES = ['a', 'b', 'd/a', 'd/e/c', '../outside/f'];
const path = fc.constantFrom(...FILES, 'd', 'd/e', 'new', 'new/a', 'd/*');
const one = fc.constantFrom(
  'rm',
  'rm -rf',
  'mkdir -p',
  'touch',
  'echo $RANDOM >',
  'echo $RANDOM >>',
  'chmod -R 750',
  'gzip -f',
);
const two = fc.constantFrom('mv', 'cp -R', 'ln -f');
const words = fc.oneof(fc.tuple(one, path), fc.tuple(two, path, path)).map((parts) => parts.join(' '));
const line = fc.array(words, { minLength: 1, maxLength: 3 }).map((commands) => commands.join('; '));
const verb = fc.constantFrom('undo', 'undo', 'redo');
const step = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.record({ run: line, isScript: fc.boolean(), isEndUnseen: fc.nat(5).map((n) => n === 5) }),
  },
  { weight: 3, arbitrary: fc.record({ edit: fc.constantFrom(...FILES) }) },
  { weight: 5, arbitrary: fc.record({ verb, leavesOut: fc.nat(4).map((n) => n === 4) }) },
  { weight: 1, arbitrary: fc.record({ verb, killAt: fc.integer({ min: 1, max: 6 }) }) },
);
const RUNS = Number(process.env.UNDO_RUNS ?? 30);

const contentsOf = (at) =>
  new Set(
    Object.entries(at.tree()).flatMap(([name, text]) =>
      name.endsWith('undo-draft') ? [] : (/^file \d+ (.+)/s.exec(text)?.[1] ?? []),
    ),
  );

async function take(at, { run, isScript, isEndUnseen, verb, killAt, leavesOut }, count) {
  if (killAt) return at.panemate([verb, '--yes'], killAt);
  if (verb) return tryTo(at, verb, leavesOut);
  const numbered = run.replaceAll('$RANDOM', `made${count}`);
  // A script hides its paths from the review, so it keeps to the project, as its card says.
  const command = isScript ? `echo '${numbered.replaceAll('../outside/', '')}' | sh` : numbered;
  if (!isEndUnseen) return at.run(command);
  const recording = await at.begin(command);
  at.sh(`${command}; true`);
  // As when panemate is killed: its lock goes, and the record stays open.
  recording.release();
}

/** False when there is nothing more to take back. */
async function tryTo(at, verb, leavesOut) {
  const answer = { choice: 'approve', leftOut: leavesOut ? [0] : undefined };
  return at.undoOrRedo(verb, { answer }).then(
    () => true,
    (error) => (error.kind === 'failed' ? !/nothing (else )?to/.test(error.message) : Promise.reject(error)),
  );
}

test(
  "after any commands, edits, kills, undos and redos, all that panemate's own steps removed is within reach",
  async () => {
    let recovered = 0;
    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 10 }), async (steps) => {
        const at = project(Object.fromEntries(FILES.map((name) => [name, `first ${name}`])));
        const removed = new Set();
        for (const [count, each] of steps.entries()) {
          const before = contentsOf(at);
          if (each.edit && existsSync(at.path(each.edit)) && lstatSync(at.path(each.edit)).isFile()) {
            writeFileSync(at.path(each.edit), `edit ${count}`);
          } else if (!each.edit) await take(at, each, count);
          const after = contentsOf(at);
          // What the user overwrites is their own loss.
          for (const text of before) if (!after.has(text)) removed[each.edit ? 'delete' : 'add'](text);
        }
        const strike = () => {
          for (const text of contentsOf(at)) if (removed.delete(text)) recovered++;
        };
        strike();
        for (const verb of ['redo', 'undo', 'redo', 'undo']) {
          for (let tries = 0; tries < 25 && removed.size > 0 && (await tryTo(at, verb)); tries++) strike();
        }
        expect([...removed]).toEqual([]);
      }),
      { seed: Number(process.env.UNDO_SEED ?? 13), numRuns: RUNS },
    );
    expect(recovered).toBeGreaterThan(RUNS);
  },
  90_000 + RUNS * 3000,
);
