import * as z from 'zod';

export const extensionSettings = {
  mcp: () =>
    z
      .strictObject({
        allow: z
          .array(z.string())
          .default([])
          .describe('Tools of servers on this machine that run without asking, each as `server__tool`.'),
        timeout: z
          .int()
          .positive()
          .max(86_400)
          .default(60)
          .describe('Seconds that a server has to start, or to answer.'),
        max_local_tools: z.int().positive().default(8).describe('How many MCP tools a local model is offered.'),
      })
      .prefault({}),
};
