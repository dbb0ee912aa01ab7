import { basename, extname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { realPath } from '../system/names.js';
import { Connection } from './connection.js';
import type { Launch } from './launch.js';
import { sourceAt } from './source.js';
import { changesBetween, type Survey } from './stamps.js';

/** `line` and `character` count from 0. */
export interface Spot {
  path: string;
  line: number;
  character: number;
}

export interface Problem {
  /** From 0. */
  line: number;
  message: string;
}

interface Range {
  start: { line: number; character: number };
  end: { line: number };
}
type Location = { uri: string; range: Range };
type Diagnostic = { range: Range; severity?: number; message: string };
type Outlined = { name: string; range?: Range; location?: Location; children?: Outlined[] };
type TsserverDiagnostic = { start: { line: number }; text: string; category: string };

interface Document {
  text: string;
  version: number;
  /** What the server sends unasked for this version. */
  pushed: Promise<Diagnostic[]>;
  push(diagnostics: Diagnostic[]): void;
}

const MAX_OPEN = 40;
const UNKNOWN_METHOD = -32601;
/** Cancelled, or overtaken by a change. */
const ASK_AGAIN = [-32800, -32801, -32802];
const CAPABILITIES = {
  general: { positionEncodings: ['utf-16'] },
  workspace: { configuration: true, workspaceFolders: true, didChangeWatchedFiles: { dynamicRegistration: true } },
  textDocument: {
    diagnostic: { dynamicRegistration: true },
    publishDiagnostics: { versionSupport: true },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
  },
};
const NO_TYPE_DOWNLOADS = {
  disableAutomaticTypeAcquisition: true,
  tsserver: { automaticTypeAcquisition: { enabled: false } },
};

const uriOf = (path: string): string => pathToFileURL(path).href;
const documentAt = (path: string): object => ({ textDocument: { uri: uriOf(path) } });
const codeOfAnswer = (error: unknown): number => Number((error as { code?: number }).code);

/** One running server, in terms of paths. No method has a time limit: the pool has. */
export class Client {
  readonly connection: Connection;
  private readonly launch: Launch;
  private readonly documents = new Map<string, Document>();
  private known: Survey;
  private version = 0;

  constructor(launch: Launch, known: Survey) {
    this.launch = launch;
    this.known = known;
    this.connection = new Connection(launch);
    const { rpc } = this.connection;
    rpc.onRequest('workspace/configuration', ({ items }: { items: { section?: string }[] }) =>
      items.map(({ section = '' }) => (/^(?:js\/ts|typescript|javascript)$/.test(section) ? NO_TYPE_DOWNLOADS : {})),
    );
    // Any other request is refused, and so is one to edit a file.
    for (const method of ['client/registerCapability', 'client/unregisterCapability', 'workspace/diagnostic/refresh'])
      rpc.onRequest(method, () => null);
    rpc.onNotification(
      'textDocument/publishDiagnostics',
      ({ uri, version, diagnostics }: { uri: string; version?: number; diagnostics: Diagnostic[] }) => {
        const document = this.documents.get(fileURLToPath(uri));
        if (document && (version ?? document.version) === document.version) document.push(diagnostics);
      },
    );
    rpc.listen();
  }

  async initialize(): Promise<void> {
    const { top, kind } = this.launch;
    await this.ask('initialize', {
      processId: process.pid,
      rootUri: uriOf(top),
      workspaceFolders: [{ uri: uriOf(top), name: basename(top) }],
      capabilities: CAPABILITIES,
      initializationOptions: kind.options ?? {},
    });
    await this.tell('initialized', {});
  }

  /** Tells the server of all that has changed on disk, whoever changed it. False if it must start anew instead. */
  async catchUp(now: Survey): Promise<boolean> {
    if (now.setting !== this.known.setting) return false;
    const changes = changesBetween(this.known.sources, now.sources);
    this.known = now;
    for (const path of [...this.documents.keys()]) {
      const text = this.documents.size > MAX_OPEN ? undefined : await sourceAt(path);
      if (text !== undefined) await this.show(path, text);
      else if (this.documents.delete(path)) await this.tell('textDocument/didClose', documentAt(path));
    }
    if (changes.length === 0) return true;
    await this.tell('workspace/didChangeWatchedFiles', {
      changes: changes.map(({ path, type }) => ({ uri: uriOf(path), type })),
    });
    return true;
  }

  /** The server takes `text` for the file's, until the next `catchUp`. */
  async show(path: string, text: string): Promise<void> {
    const shown = this.documents.get(path);
    if (shown?.text === text) return;
    const version = ++this.version;
    let push: Document['push'] = () => {};
    const pushed = new Promise<Diagnostic[]>((resolve) => {
      push = resolve;
    });
    this.documents.set(path, { text, version, pushed, push });
    const textDocument = { uri: uriOf(path), version };
    const languageId = this.launch.language.ids[extname(path)];
    await (shown
      ? this.tell('textDocument/didChange', { textDocument, contentChanges: [{ text }] })
      : this.tell('textDocument/didOpen', { textDocument: { ...textDocument, languageId, text } }));
  }

  /** Of a file that has been shown. Warnings and hints are left out. */
  async errorsIn(path: string): Promise<Problem[]> {
    if (this.launch.kind.wrapsTsserver) return this.errorsByTsserver(path);
    const diagnostics = await this.ask<{ items: Diagnostic[] }>('textDocument/diagnostic', documentAt(path)).then(
      (report) => report?.items,
      (error) => (codeOfAnswer(error) === UNKNOWN_METHOD ? this.documents.get(path)?.pushed : this.excuse(error)),
    );
    return (diagnostics ?? [])
      .filter(({ severity = 1 }) => severity === 1)
      .map(({ range, message }) => ({ line: range.start.line, message }));
  }

  definitionsOf(spot: Spot): Promise<Spot[]> {
    return this.spots('textDocument/definition', spot);
  }

  referencesTo(spot: Spot): Promise<Spot[]> {
    return this.spots('textDocument/references', spot, { context: { includeDeclaration: true } });
  }

  /** The names of the classes and functions that a line of a shown file is in. */
  async namesAround({ path, line }: Spot): Promise<string[]> {
    const around = (symbols: Outlined[]): string[] =>
      symbols.flatMap(({ name, location, range = location?.range, children }) =>
        range && range.start.line <= line && line <= range.end.line ? [name, ...around(children ?? [])] : [],
      );
    return around((await this.query<Outlined[]>('textDocument/documentSymbol', documentAt(path))) ?? []);
  }

  private async errorsByTsserver(path: string): Promise<Problem[]> {
    const answers = ['syntacticDiagnosticsSync', 'semanticDiagnosticsSync'].map((request) =>
      this.query<{ body?: TsserverDiagnostic[] }>('workspace/executeCommand', {
        command: 'typescript.tsserverRequest',
        arguments: [request, { file: uriOf(path) }],
      }),
    );
    // Before version 4.4 it answers null.
    return (await Promise.all(answers))
      .flatMap((answer) => answer?.body ?? [])
      .filter(({ category }) => category === 'error')
      .map(({ start, text }) => ({ line: start.line - 1, message: text }));
  }

  private async spots(method: string, { path, ...position }: Spot, more = {}): Promise<Spot[]> {
    const answer = await this.query<Location | Location[]>(method, { ...documentAt(path), position, ...more });
    return [answer ?? []]
      .flat()
      .filter(({ uri }) => uri.startsWith('file:'))
      .map(({ uri, range }) => ({ path: realPath(fileURLToPath(uri)) ?? fileURLToPath(uri), ...range.start }));
  }

  private query<Answer>(method: string, parameters: object): Promise<Answer | null> {
    return this.ask<Answer>(method, parameters).catch((error) => this.excuse(error));
  }

  /** A refusal is no fault. gopls answers so for a word in a comment, a built-in, or a file of another build. */
  private excuse(error: unknown): null {
    if (this.connection.hasEnded) throw error;
    return null;
  }

  private async ask<Answer>(method: string, parameters: object): Promise<Answer | null> {
    for (;;) {
      try {
        return await this.connection.rpc.sendRequest<Answer>(method, parameters);
      } catch (error) {
        if (!ASK_AGAIN.includes(codeOfAnswer(error))) throw error;
        await sleep(50);
      }
    }
  }

  private async tell(method: string, parameters: object): Promise<void> {
    await this.connection.rpc.sendNotification(method, parameters);
  }
}
