import type { SecretVault } from '../../privacy/secrets/vault.js';
import { clipOutput } from '../../terminal/output/clip.js';

const KEPT_OUTPUTS = 20;

/** Keeps the whole of each output that was cut for the model, which can ask for more of it by `read_file`. */
export class OutputCache {
  private readonly outputs = new Map<string, string>();
  private readonly vault: SecretVault;
  private count = 0;

  constructor(vault: SecretVault) {
    this.vault = vault;
  }

  clip(output: string, maxBytes: number): string {
    const clipped = clipOutput(output, maxBytes);
    if (clipped === output) return output;
    this.vault.learn(output, clipped);
    // The same text gets the same name, so that a request starts as its warm-up did.
    const name = [...this.outputs].find(([, kept]) => kept === output)?.[0] ?? `output:${++this.count}`;
    this.outputs.set(name, output);
    this.outputs.delete(`output:${this.count - KEPT_OUTPUTS}`);
    return `${clipped}\n[For the lines that are cut, call read_file with path "${name}" and a start_line.]`;
  }

  clear(): void {
    this.outputs.clear();
  }

  find(name: string): string | undefined {
    return this.outputs.get(name);
  }
}
