import * as z from 'zod';

export const memorySettings = {
  notes: () =>
    z
      .strictObject({
        project: z
          .boolean()
          .default(true)
          .describe("Give the model a project's AGENTS.md or CLAUDE.md, PANEMATE.md and skills."),
        max_bytes: z
          .int()
          .min(200)
          .optional()
          .describe(
            'The budget for project notes. Rules and the list of skills each get half as much. Unset, it follows the window.',
          ),
      })
      .prefault({}),
};
