import { isatty } from 'node:tty';
import { stateFolder } from '../../config/paths.js';
import { loadSettings } from '../../config/settings.js';
import type { Settings } from '../../config/settings-schema.js';
import type { CopilotEvent } from '../../core/events.js';
import { Failure } from '../../core/failure.js';
import type { ChatModel } from '../../core/model.js';
import type { ShellFacts } from '../../core/shell.js';
import { connectModel } from '../../models/connect.js';
import type { RequestContext } from '../../one-command/request.js';
import { rehearsalBy } from '../../one-command/request.js';
import type { SecretVault } from '../../privacy/secrets/vault.js';
import type { PlainPrinter } from '../../ui/one-shot/plain-printer.js';
import type { CallerFlags } from './flags.js';

/** A wait that is over by then needs no spinner, and the request has left before its code is loaded. */
const SPINNER_DELAY_MS = 150;

/** A request to the model with no conversation around it, which loads as little as it can before it is sent. */
export class LoneRequest {
  private readonly flags: CallerFlags;
  private readonly facts: ShellFacts;
  readonly settings: Settings;
  private loadedPrinter: Promise<PlainPrinter> | undefined;
  private loadedVault: Promise<SecretVault> | undefined;

  constructor(flags: CallerFlags, facts: ShellFacts) {
    this.flags = flags;
    this.facts = facts;
    this.settings = loadSettings(facts.environment);
  }

  /** With `showsText`, the reply goes to stdout as it comes. */
  async ask<T>(signal: AbortSignal, work: (asking: RequestContext) => Promise<T>, showsText = false): Promise<T> {
    const spinner = setTimeout(() => isatty(2) && this.print({ type: 'phase', phase: 'reading' }), SPINNER_DELAY_MS);
    const onEvent: RequestContext['onEvent'] = (event) => {
      if (event.type === 'text' && !showsText) return;
      if (event.type === 'text') clearTimeout(spinner);
      if (['text', 'countdown', 'notice'].includes(event.type) || isatty(2)) void this.print(event);
    };
    const rehearse = rehearsalBy(this.settings, isatty(2));
    try {
      return await work({ model: await this.connect(signal), facts: this.facts, signal, rehearse, onEvent });
    } finally {
      clearTimeout(spinner);
      (await this.loadedPrinter)?.endReply(false);
    }
  }

  async print(event: CopilotEvent): Promise<void> {
    this.loadedPrinter ??= import('./printer.js').then(({ printerFor }) => printerFor(this.facts, this.settings.theme));
    (await this.loadedPrinter).print(event);
  }

  vault(): Promise<SecretVault> {
    this.loadedVault ??= Promise.all([
      import('../../privacy/secrets/vault.js'),
      import('../../config/secrets.js'),
    ]).then(([{ SecretVault }, { everyKey }]) => new SecretVault(everyKey(this.facts.environment)));
    return this.loadedVault;
  }

  /** The command with the secrets that a remote model knew only by their placeholders. */
  async restored(command: string): Promise<string> {
    if (!/REDACTED_/i.test(command)) return command;
    const { text, unresolved, unquotable } = (await this.vault()).restoreInCommand(command, this.facts.program);
    const [left] = [...unresolved, ...unquotable];
    if (left) throw new Failure('failed', `The command holds ${left}, a secret that cannot be put back. Ask again.`);
    return text;
  }

  private async connect(signal: AbortSignal): Promise<ChatModel> {
    const { flags, settings } = this;
    const { environment } = this.facts;
    const loan = environment.TMUX_PANE
      ? import('../../terminal/copilot-pane/borrow.js')
          .then(({ borrowPrompt }) => borrowPrompt(environment))
          .catch(() => undefined)
      : undefined;
    const model = await connectModel(
      { provider: flags.provider, model: flags.model },
      { settings, environment, loan },
      signal,
    );
    if (!model.destination && !model.mayRelay) return model;
    const [vault, { Outbound }, { Archive }] = await Promise.all([
      this.vault(),
      import('../../outbound/outbound.js'),
      import('../../store/archive.js'),
    ]);
    const archive = new Archive({
      stateFolder: stateFolder(environment),
      saveConversations: false,
      redact: (text) => vault.redact(text).text,
      notify: (message) => void this.print({ type: 'notice', message }),
    });
    return new Outbound(vault, archive, settings.offline).guard(model);
  }
}
