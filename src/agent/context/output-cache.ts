import type { SecretVault } from '../../privacy/secrets/vault.js';
import { clipOutput } from '../../terminal/output/clip.js';
import { type Fitting, fitOutput } from '../../terminal/output/fit.js';
import { withoutRuntimeFrames } from '../../terminal/output/frames.js';

const KEPT_OUTPUTS = 20;

/** Keeps the whole of each output that was cut for the model, which can ask for more of it by `read_file`. */
export class OutputCache {
  private readonly outputs = new Map<string, string>();
  private readonly vault: SecretVault;
  private count = 0;

  constructor(vault: SecretVault) {
    this.vault = vault;
  }

  /** For any text. */
  clip(text: string, maxBytes: number): string {
    const clipped = clipOutput(text, maxBytes);
    if (clipped === text) return text;
    this.vault.learn(text, clipped);
    return `${clipped}\n${this.keep(text)}`;
  }

  /** For what a command printed. */
  fit(output: string, maxBytes: number, fitting: Fitting): string {
    const whole = withoutRuntimeFrames(output).trimEnd();
    const fitted = fitOutput(whole, maxBytes, { ...fitting, learn: this.vault.learn });
    return fitted === whole ? whole : `${fitted}\n${this.keep(whole)}`;
  }

  clear(): void {
    this.outputs.clear();
  }

  find(name: string): string | undefined {
    return this.outputs.get(name);
  }

  /** Returns the line that tells the model where it is. */
  private keep(text: string): string {
    // The same text gets the same name, so that a request starts as its warm-up did.
    const name = [...this.outputs].find(([, kept]) => kept === text)?.[0] ?? `output:${++this.count}`;
    this.outputs.set(name, text);
    this.outputs.delete(`output:${this.count - KEPT_OUTPUTS}`);
    return `[For the rest: read_file "${name}"]`;
  }
}
