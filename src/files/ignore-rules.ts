import { existsSync } from 'node:fs';
import { lstat, readFile } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { isWithin } from '../system/paths.js';
import { repositoryOf } from '../system/project.js';

interface Layer {
  /** With a slash at its end. */
  prefix: string;
  patterns: Ignore;
  mayBeSlow: boolean;
}

/** The time that a pattern takes grows by a power with each wildcard. */
const MANY_WILDCARDS = /\*[^*\n]+\*+[^*\n]+\*+[^*\n]+\*/;

export function newPatterns(): Ignore {
  return ignore({ ignorecase: false, allowRelativePaths: true });
}

/** The .gitignore patterns that hold in one folder. */
export class IgnoreRules {
  /** The innermost first, since it has the last word. */
  private readonly layers: Layer[];

  private constructor(layers: Layer[]) {
    this.layers = layers;
  }

  /** Outside a repository, the rules start at `base`. A folder that is itself ignored is free of those above it. */
  static async of(folder: string, base: string): Promise<IgnoreRules> {
    let at = repositoryOf(folder) ?? (isWithin(folder, base) ? base : folder);
    let rules = await new IgnoreRules([]).inside(at);
    for (const name of relative(at, folder).split(sep).filter(Boolean)) {
      at = join(at, name);
      rules = await (rules.ignores(at, true) ? new IgnoreRules([]) : rules).inside(at);
    }
    return rules;
  }

  get mayBeSlow(): boolean {
    return this.layers.some(({ mayBeSlow }) => mayBeSlow);
  }

  ignores(path: string, isFolder: boolean): boolean {
    for (const { prefix, patterns } of this.layers) {
      const { ignored, unignored } = patterns.test(path.slice(prefix.length) + (isFolder ? '/' : ''));
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  /** The rules of a subfolder. `names` are its entries, when they are known, and spare a look at the disk. */
  async inside(folder: string, names?: ReadonlySet<string>): Promise<IgnoreRules> {
    const has = (name: string): boolean => names?.has(name) ?? existsSync(join(folder, name));
    const outer = has('.git')
      ? await readLayer(folder, '.git/info/exclude')
      : this.layers.map((layer) => admitting(folder, layer));
    const own = has('.gitignore') ? await readLayer(folder, '.gitignore') : [];
    return new IgnoreRules([...own, ...outer]);
  }
}

/** An inner `!build/` lets a folder back in, and an outer `build/` must then not hide what is in it. */
function admitting(folder: string, layer: Layer): Layer {
  const { prefix, patterns } = layer;
  const path = `${folder.slice(prefix.length)}/`;
  if (!patterns.ignores(path)) return layer;
  const exception = `!/${path.replace(/[\\*?[\]]/g, '\\$&')}`;
  return { ...layer, patterns: newPatterns().add(patterns).add(exception) };
}

async function readLayer(folder: string, name: string): Promise<Layer[]> {
  const file = join(folder, name);
  try {
    // As in git, a link is not followed.
    if (!(await lstat(file)).isFile()) return [];
    const text = (await readFile(file, 'utf8')).replace(/^\ufeff/, '');
    const prefix = folder === dirname(folder) ? folder : `${folder}/`;
    return [{ prefix, patterns: newPatterns().add(text), mayBeSlow: MANY_WILDCARDS.test(text) }];
  } catch {
    return [];
  }
}
