import { existsSync } from 'node:fs';
import { totalmem } from 'node:os';

export const GIB = 1024 ** 3;

export interface Hardware {
  memoryBytes: number;
  hasGpu: boolean;
}

/** Ollama does not tell what another machine has, so it is taken for a common laptop. */
export const UNKNOWN_HARDWARE: Hardware = { memoryBytes: 16 * GIB, hasGpu: false };

/** NVIDIA's driver, on Linux and under WSL. AMD's device also exists for built-in graphics that Ollama cannot use. */
const GPU_FILES = ['/dev/nvidiactl', '/usr/lib/wsl/lib/libcuda.so.1'];

export function thisHardware(): Hardware {
  return {
    // A container's limit, where there is one.
    memoryBytes: Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY),
    hasGpu: process.platform === 'darwin' ? process.arch === 'arm64' : GPU_FILES.some((file) => existsSync(file)),
  };
}
