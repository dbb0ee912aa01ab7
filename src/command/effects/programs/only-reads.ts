import { rateCommand } from '../../risk/rate.js';
import type { Call } from '../call.js';

/** Of a program with no entry here, the risk rules know whether it changes anything. */
export async function onlyReads({ program, args, plan }: Call): Promise<boolean> {
  const quoted = args.map(({ text }) => `'${text.replaceAll("'", `'"'"'`)}'`);
  if (!/^[\w.+-]+$/.test(program)) return false;
  const { risk } = await plan.disk.offTheClock(() => rateCommand([program, ...quoted].join(' ')));
  return risk === 'read';
}
