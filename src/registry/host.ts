import type { BrowserCapabilities } from './capabilities/browser.js';
import type { FileCapabilities } from './capabilities/files.js';
import type { MemoryCapabilities } from './capabilities/memory.js';
import type { WebCapabilities } from './capabilities/web.js';
import type { ToolContext, ToolResult } from './contract.js';

export interface Capabilities {
  files: FileCapabilities;
  web: WebCapabilities;
  browser: BrowserCapabilities;
  memory: MemoryCapabilities;
  code: {
    findSymbol(name: string, path?: string): Promise<ToolResult>;
    /** Call it before the files are written, and what it returns after. That gives lines on the errors they gained. */
    beforeEdit(paths: readonly string[]): Promise<() => Promise<string[]>>;
  };
  skills: { load(name: string): ToolResult };
  panes: {
    /** Gives a proposal first, unless the user has added that pane. */
    read(pane: string): Promise<ToolResult>;
  };
  manual: {
    /** The part of a program's installed manual page that is about `topic`. */
    read(program: string, topic?: string): Promise<ToolResult>;
  };
  history: {
    /** Gives a proposal first, where anything is found. */
    search(words: string): Promise<ToolResult>;
  };
  scripts: {
    /** Gives a proposal first, where there are changes to keep. */
    run(language: 'python' | 'javascript' | 'shell', code: string): Promise<ToolResult>;
  };
  delegation: { investigate(question: string): Promise<ToolResult> };
  escalation: {
    /** The proposal to send a brief that ends in this question. */
    propose(question: string): Promise<ToolResult>;
    sendApproved(): Promise<ToolResult>;
  };
}

/** What the built-in tools get beside the documented context. It is no part of the package's interface. */
export interface HostContext extends ToolContext {
  /** Each loads on first use. */
  use<Name extends keyof Capabilities>(name: Name): Promise<Capabilities[Name]>;
  /** The groups that the model has not been offered yet, each with its tools' names. */
  toolGroups(): Record<string, string[]>;
}
