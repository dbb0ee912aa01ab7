import { basename, dirname, extname, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { homeFolder } from '../config/paths.js';
import type { ShellFacts } from '../core/shell.js';
import { namesInFolder, statsAt, textAt } from '../system/names.js';
import { howToInstall } from '../system/packages.js';
import { quotePosix } from '../terminal/subprocess/quoting.js';
import { formatOf } from './formats.js';
import { installedOf } from './installed.js';
import { type Recipe, type Run, recipesFor } from './recipes.js';
import type { Order } from './request.js';

export interface Plan {
  command: string;
  /** What should exist afterwards: a file, or a folder of pages. */
  results: { sources: string[]; path: string }[];
  notes: string[];
  /** The size that each result was to stay under. */
  maxBytes?: number;
  /** Each result was to be smaller than its source. */
  shrinks?: boolean;
}

/** Files of one folder and ending, which one command or loop converts. */
interface Batch {
  sources: string[];
  from: string;
  to: string;
  recipe: Recipe;
  programs: string[];
}

/** More than this many make a loop. */
const MAX_SPELLED_OUT = 2;

/** A command for the converters that are installed, or what to install. Undefined when no converter does that. */
export function planFor(order: Order, facts: ShellFacts): Plan | { lack: string } | undefined {
  const batches: Batch[] = [];
  for (const sources of groupsOf(order)) {
    const from = formatOf(sources[0] ?? '') ?? '';
    const to = order.format ?? from;
    const others = sources.map((path) => recipesFor(formatOf(path) ?? '', to, order.changes));
    const recipes = recipesFor(from, to, order.changes, order.converter).filter((recipe) =>
      others.every((list) => list.includes(recipe)),
    );
    const usable = recipes.map((recipe) => ({
      recipe,
      programs: recipe.needs.flatMap((tool) => installedOf(tool, facts, to) ?? []),
    }));
    const chosen = usable.find(({ recipe, programs }) => programs.length === recipe.needs.length);
    if (!chosen) return lackOf(recipes, from, to, facts);
    batches.push({ sources, from, to, ...chosen });
  }
  return new Writer(order, batches, facts).plan();
}

function groupsOf({ sources, changes }: Order): string[][] {
  const groups = new Map<string, string[]>();
  for (const path of sources) {
    const key = changes.merge ? '' : join(dirname(path), extname(path));
    groups.set(key, groups.get(key) ?? []);
    groups.get(key)?.push(path);
  }
  return [...groups.values()];
}

function lackOf(recipes: Recipe[], from: string, to: string, facts: ShellFacts): { lack: string } | undefined {
  const recipe = recipes.find(({ needs }) => needs.every((tool) => tool.package));
  const packages = recipe?.needs.flatMap((tool) => (installedOf(tool, facts, to) ? [] : (tool.package ?? [])));
  if (!packages) return undefined;
  const work =
    from === to ? `Changing ${from.toUpperCase()} files` : `Turning ${from.toUpperCase()} into ${to.toUpperCase()}`;
  const names = packages.map(({ name }) => name).join(' and ');
  return {
    lack: `${work} takes ${names}, which ${packages[1] ? 'are' : 'is'} not installed. ${howToInstall(packages, facts.environment)}`,
  };
}

const stemOf = (path: string): string => basename(path, extname(path));

/** Chooses where the results go, and writes the line. No result has a name that is taken, unless the user said so. */
class Writer {
  private readonly order: Order;
  private readonly batches: Batch[];
  private readonly facts: ShellFacts;
  private readonly notes: string[] = [];

  constructor(order: Order, batches: Batch[], facts: ShellFacts) {
    [this.order, this.batches, this.facts] = [order, batches, facts];
  }

  plan(): Plan | undefined {
    const { sources, changes } = this.order;
    const made = sources.length === 1 || changes.merge ? this.one(this.batches[0] as Batch) : this.many();
    if (!made) return undefined;
    const notes = this.batches.flatMap(({ recipe, from, to }) => recipe.note?.(from, to) || []);
    // fish reads neither these loops nor a backslash in quotes as the others do.
    const isForeign = this.facts.program === 'fish' && /\\|; done\b/.test(made.command);
    const command = isForeign ? `sh -c '${made.command.replace(/['\\]/g, "'\\$&'")}'` : made.command;
    const maxBytes = changes.maxKilobytes && changes.maxKilobytes * 1000;
    return { ...made, command, maxBytes, shrinks: changes.shrink, notes: [...new Set([...this.notes, ...notes])] };
  }

  private one(batch: Batch): Omit<Plan, 'notes'> | undefined {
    const { order } = this;
    const { sources, recipe, from, to } = batch;
    const [source = ''] = sources;
    const folder = order.folder ?? dirname(source);
    const isSame = from === to && folder === dirname(source) && !order.overwrites;
    const stem = sources[1] ? 'merged' : `${stemOf(source)}${isSame ? `-${this.label()}` : ''}`;
    if (recipe.makes === 'pages' && order.output) return undefined;
    const [name, ending] = recipe.makes === 'pages' ? [`${stem}-pages`, ''] : [stem, this.endingFor(source, batch)];
    const usual = join(folder, name + ending);
    const path = order.output ?? (order.overwrites ? usual : this.free(join(folder, name), ending));
    if (sources.includes(path) && !recipe.worksInPlace) return undefined;

    const words = { input: sources.map((each) => this.word(each)).join(' '), stem: quotePosix(stemOf(source)) };
    const run = (output: string): string =>
      this.run(batch, { ...words, output: this.word(output) }, statsAt(path) !== undefined);
    const steps = [this.making(recipe.makes === 'pages' ? path : dirname(path))];
    if (recipe.makes !== 'own name') steps.push(run(path));
    else if (basename(path) === `${stemOf(source)}.${to}` && !recipe.needs[1]) steps.push(run(dirname(path)));
    else {
      const spare = this.free(join(dirname(path), 'converting'), '', false);
      const moved = `mv ${this.word(join(spare, `${stemOf(source)}.${to}`))} ${this.word(path)}`;
      steps.push(this.making(spare), run(spare), moved, `rmdir ${this.word(spare)}`);
    }
    return { command: steps.filter(Boolean).join(' && '), results: [{ sources, path }] };
  }

  private many(): Omit<Plan, 'notes'> | undefined {
    const { order, batches } = this;
    const endingOf = (source: string, batch: Batch, keepsOld: boolean): string =>
      batch.recipe.makes === 'pages' ? '-pages' : (keepsOld ? extname(source) : '') + this.endingFor(source, batch);
    const resultsIn = (folder: string | undefined, keepsOld = false): Plan['results'] =>
      batches.flatMap((batch) =>
        batch.sources.map((source) => ({
          sources: [source],
          path: join(folder ?? dirname(source), stemOf(source) + endingOf(source, batch, keepsOld)),
        })),
      );
    // Many disks take `A.jpg` and `a.jpg` for one name.
    const clash = (results: Plan['results']): boolean =>
      new Set(results.map(({ path }) => path.toLowerCase())).size < results.length;
    const taken = resultsIn(order.folder).find(({ path }) => statsAt(path));
    const isInPlace = resultsIn(order.folder).some(({ path, sources }) => sources.includes(path));
    if (isInPlace && order.overwrites && !batches.every(({ recipe }) => recipe.worksInPlace)) return undefined;
    // Such a recipe leaves a file of its own beside the result for a while.
    const needsRoom = batches.some(({ recipe }) => recipe.makes === 'own name' && recipe.needs[1]);
    const parent = order.folder ?? dirname(order.sources[0] ?? '');
    const isCrowded = (taken && !order.overwrites) || (needsRoom && statsAt(parent));
    const folder = isCrowded
      ? this.free(join(parent, isInPlace ? this.label() : (order.format ?? this.label())), '', false)
      : order.folder;
    if (taken && isCrowded && !isInPlace)
      this.notes.push(`${this.name(taken.path)} exists, so all go into ${this.name(folder ?? '')}/.`);
    const keepsOld = clash(resultsIn(folder));
    const results = resultsIn(folder, keepsOld);
    if (
      keepsOld &&
      (clash(results) || batches.some(({ recipe }) => recipe.makes) || results.some(({ path }) => statsAt(path)))
    )
      return undefined;

    const steps = batches.flatMap((batch) => {
      const { sources, recipe } = batch;
      const [first = ''] = sources;
      const into = folder ?? dirname(first);
      const ending = endingOf(first, batch, keepsOld);
      const step = (input: string, stem: string, result: string): string => {
        const run = this.run(
          batch,
          { input, stem, output: recipe.makes === 'own name' ? this.word(into) : result },
          order.overwrites,
        );
        return recipe.makes === 'pages' ? `mkdir -p ${result} && ${run}` : run;
      };
      if (sources.length <= MAX_SPELLED_OUT)
        return sources.map((path) =>
          step(this.word(path), quotePosix(stemOf(path)), this.word(join(into, stemOf(path) + ending))),
        );
      if (recipe.makes === 'own name' && !recipe.needs[1]) return step(this.listOf(sources), '', '');
      const stem = `"$(basename "$f" ${extname(first)})"`;
      const result = into === dirname(first) ? `"\${f%.*}${ending}"` : `${this.word(into)}/${stem}${ending}`;
      return `for f in ${this.listOf(sources)}; do ${step('"$f"', stem, result)}; done`;
    });
    // One damaged file does not hold up the others.
    return { command: [folder && this.making(folder), steps.join('; ')].filter(Boolean).join(' && '), results };
  }

  private run(batch: Batch, words: Pick<Run, 'input' | 'output' | 'stem'>, overwrites: boolean): string {
    const { order, facts } = this;
    const [source = ''] = batch.sources;
    const profile = pathToFileURL(join(homeFolder(facts.environment), '.cache/libreoffice-headless'));
    const run = {
      ...batch,
      ...words,
      overwrites,
      changes: order.changes,
      inputFolder: dirname(source) === facts.cwd ? undefined : this.word(dirname(source)),
      hasPercent: [...batch.sources, order.output ?? ''].some((path) => this.name(path).includes('%')),
      separator: batch.from === 'csv' ? separatorOf(source) : undefined,
      profile: quotePosix(`-env:UserInstallation=${profile}`),
    };
    return batch.recipe.command(run).filter(Boolean).join(' ');
  }

  /** A pattern, where it matches just these. */
  private listOf(sources: string[]): string {
    const [folder, ending] = [dirname(sources[0] ?? ''), extname(sources[0] ?? '')];
    const matches = namesInFolder(folder).filter((name) => name.toLowerCase().endsWith(ending.toLowerCase()));
    return matches.length === sources.length
      ? `${this.word(folder)}/*${ending}`
      : sources.map((path) => this.word(path)).join(' ');
  }

  private endingFor(source: string, { from, to }: Batch): string {
    return from === to ? extname(source) : `.${to}`;
  }

  private label(): string {
    const { shrink, maxKilobytes, quality, kilobits, width, height, percent } = this.order.changes;
    return shrink || maxKilobytes || quality || kilobits ? 'small' : width || height || percent ? 'resized' : 'edited';
  }

  private free(start: string, ending: string, tells = true): string {
    let path = start + ending;
    for (let count = 2; statsAt(path); count++) path = `${start}-${count}${ending}`;
    if (tells && path !== start + ending) this.notes.push(`${this.name(start + ending)} exists, and is left as it is.`);
    return path;
  }

  private making(folder: string): string {
    return statsAt(folder) ? '' : `mkdir -p ${this.word(folder)}`;
  }

  private name(path: string): string {
    const name = relative(this.facts.cwd, path) || '.';
    return name.startsWith('../../') ? path : name;
  }

  /** Bare, a converter would read `-a.png` as a flag, `@a.png` as a list and `a:b.mp4` as a protocol. */
  private word(path: string): string {
    return quotePosix(this.name(path).replace(/^(?=[-@+]|[^/]*:)/, './'));
  }
}

function separatorOf(path: string): string {
  const head = textAt(path, 4096).replace(/"[^"]*"/g, '');
  return [',', ';', '\t'].reduce((best, mark) => (head.split(mark).length > head.split(best).length ? mark : best));
}
