import * as z from 'zod';

export const fileSettings = {
  syntax_check: () =>
    z.boolean().default(true).describe('After an edit, tell the model of syntax errors that it brought.'),
};
