import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { codeOf, Failure, messageOf } from '../core/failure.js';
import { changeStateFile, readStateFile } from '../store/state-file.js';

const serverTool = z.object({
  name: z.string(),
  description: z.string(),
  inputSchema: z.record(z.string(), z.unknown()),
});

export type ServerTool = z.output<typeof serverTool>;

const choicesFile = z.object({
  version: z.literal(1),
  /** Each project's server file, with the digest of the text that the user trusted. */
  trusted: z.record(z.string(), z.string()),
  /**
   * Each tool as it was described when the user enabled it. So no server has to run before its first call, and none
   * can change what the model is told.
   */
  enabled: z.array(z.object({ file: z.string(), server: z.string(), tool: serverTool })),
});

export type Choices = z.output<typeof choicesFile>;

export const NO_CHOICES: Readonly<Choices> = { version: 1, trusted: {}, enabled: [] };

const pathIn = (stateFolder: string): string => join(stateFolder, 'mcp-choices.json');

export function readChoices(stateFolder: string): Choices {
  const path = pathIn(stateFolder);
  const choices = existsSync(path) ? readStateFile(path, choicesFile) : structuredClone(NO_CHOICES);
  if (choices) return choices;
  throw new Failure(
    'failed',
    `${path} is damaged, or from a newer panemate, so no MCP tool is enabled. Update panemate, or remove that file.`,
  );
}

/** Reads the file afresh, since another copilot may have changed it. */
export async function changeChoices(stateFolder: string, change: (choices: Choices) => void): Promise<void> {
  try {
    await changeStateFile(pathIn(stateFolder), () => {
      const choices = readChoices(stateFolder);
      change(choices);
      return choices;
    });
  } catch (error) {
    if (error instanceof Failure) throw error;
    const cause = codeOf(error) ?? messageOf(error);
    throw new Failure(
      'failed',
      `Cannot write ${pathIn(stateFolder)} (${cause}). Check its permissions and free space.`,
    );
  }
}
