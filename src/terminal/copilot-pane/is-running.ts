import { codeOf } from '../../core/failure.js';

export function isRunning(pid: string): boolean {
  try {
    return Number(pid) > 0 && process.kill(Number(pid), 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
