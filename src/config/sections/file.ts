import * as z from 'zod';

export const fileSettings = {
  syntax_check: () =>
    z
      .boolean()
      .default(true)
      .describe("After an edit, tell the model of the syntax errors, and a language server's errors, that it brought."),
  language_server_wait: () =>
    z
      .number()
      .positive()
      .max(120)
      .default(3)
      .describe('Seconds that an edit or a look-up waits for a language server.'),
};
