import { currentEnvironment } from '../../config/environment.js';
import { loadSettings } from '../../config/settings.js';
import { overview, rowsOf } from '../../models/overview.js';
import { modelTable } from '../../session/commands/model-table.js';
import { EXIT } from '../exit-status.js';

export async function models(provider: string | undefined, flags: { json?: boolean }): Promise<number> {
  const environment = currentEnvironment();
  const surroundings = { settings: loadSettings(environment), environment };
  const { signal } = new AbortController();
  const rows = await (provider ? rowsOf(provider, surroundings, signal) : overview(surroundings, signal));
  process.stdout.write(`${flags.json ? JSON.stringify(rows) : modelTable(rows)}\n`);
  if (!provider && !flags.json) {
    process.stderr.write(
      "\n`panemate models PROVIDER` lists a provider's models, and `panemate connect PROVIDER` saves its key.\n",
    );
  }
  return EXIT.done;
}
