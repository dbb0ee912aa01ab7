import type { FeatureContext } from '../../agent/feature.js';
import { Visibility } from '../../command/risk/visibility.js';
import { homeFolder } from '../../config/paths.js';
import { editsOf, type Proposal } from '../../core/approval.js';
import type { Place } from '../../core/shell.js';
import { languageOf } from '../../lsp/languages.js';
import { type Launch, launchFor, type Project } from '../../lsp/launch.js';
import { ServerPool } from '../../lsp/pool.js';
import { MAX_SOURCE_BYTES } from '../../lsp/source.js';
import { isTrusted } from '../../lsp/trust.js';
import { resolveLinks } from '../../system/paths.js';
import { projectRoot } from '../../system/project.js';

export interface Here extends Project {
  /** With no link in it. */
  cwd: string;
  isTrusted: boolean;
  /** Whether the model may see that file unasked. No other is given to a server, or quoted. */
  isOpen(path: string): boolean;
}

export async function projectAt({ cwd, remote }: Place, context: FeatureContext): Promise<Here | undefined> {
  const root = cwd && !remote ? projectRoot(cwd, homeFolder(context.environment)) : undefined;
  if (!cwd || !root) return undefined;
  const environment = (await context.shell.facts())?.environment ?? context.environment;
  const visibility = new Visibility(cwd, environment);
  const isOpen = (path: string): boolean => !visibility.whyHidden(path, 'file');
  return { root, cwd: resolveLinks(cwd), environment, isOpen, isTrusted: isTrusted(root, context.environment) };
}

/** A session's language servers, for the project that its shell is in at the time. */
export class Servers {
  readonly pool: ServerPool;
  private readonly context: FeatureContext;
  private readonly hinted = new Set<string>();

  constructor(context: FeatureContext) {
    this.context = context;
    this.pool = new ServerPool({
      isTrusted: (root) => isTrusted(root, context.environment),
      notify: (message) => context.conversation.emit({ type: 'notice', message }),
    });
  }

  at(place: Place): Promise<Here | undefined> {
    return projectAt(place, this.context);
  }

  /** Runs `work` with a signal that aborts when the user stops the turn, or has waited long enough. */
  async patiently<Result>(signal: AbortSignal, work: (patience: AbortSignal) => Promise<Result>): Promise<Result> {
    const patience = new AbortController();
    const stop = (): void => patience.abort();
    const late = (): void => patience.abort(new DOMException('It took too long', 'TimeoutError'));
    const timer = setTimeout(late, this.context.settings.language_server_wait * 1000);
    signal.addEventListener('abort', stop);
    if (signal.aborted) stop();
    return work(patience.signal).finally(() => {
      clearTimeout(timer);
      signal.removeEventListener('abort', stop);
    });
  }

  /** Sorts files by their server, and leaves out those that have none. */
  byServer(paths: readonly string[], here: Here): { launch: Launch; paths: string[] }[] {
    const groups = new Map<string, { launch: Launch; paths: string[] }>();
    const launches = new Map<string, Launch | undefined>();
    for (const path of paths.filter(here.isOpen)) {
      const alike = `${path.replace(/[^/]*$/, '')}${languageOf(path)?.name}`;
      if (!launches.has(alike)) launches.set(alike, launchFor(path, here));
      const launch = launches.get(alike);
      if (launch) groups.set(launch.key, { launch, paths: [...(groups.get(launch.key)?.paths ?? []), path] });
    }
    return [...groups.values()];
  }

  /** Once for a project, and only in a session that stays open, where the user can type it. */
  hintAtTrust(paths: readonly string[], here: Here): void {
    const launch = this.context.fork && !this.hinted.has(here.root) && this.byServer(paths, here)[0]?.launch;
    if (!launch) return;
    this.hinted.add(here.root);
    const message = `${launch.kind.program} could check edits here. It runs the project's code, so it waits for /trust.`;
    this.context.conversation.emit({ type: 'notice', message });
  }

  async warm(proposal: Proposal): Promise<void> {
    const edit = editsOf(proposal).find(({ path, at }) => languageOf(path) && at === undefined);
    if (!edit || !this.context.settings.syntax_check) return;
    const { path, before } = edit;
    const here = await this.at(await this.context.shell.place());
    const launch = here?.isTrusted && this.byServer([path], here)[0]?.launch;
    if (!launch) return;
    await this.pool.use(launch, async (client) => {
      if (before === undefined || before.length > MAX_SOURCE_BYTES) return;
      await client.show(path, before);
      await client.errorsIn(path);
    });
  }
}
