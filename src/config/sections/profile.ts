import * as z from 'zod';

const text = (): z.ZodOptional<z.ZodString> => z.string().min(1).optional();

export const profileSettings = {
  profiles: () =>
    z
      .record(
        z.string().min(1),
        z.strictObject({
          prompt: text().describe('Instructions that the model gets, beside your rules.'),
          tools: z.array(z.string()).optional().describe('Offer exactly these tools.'),
          model: text().describe('The model. Unset, it stays as it is.'),
          provider: text().describe('Who serves that model. With only a model, Ollama.'),
        }),
      )
      .default({})
      .describe('`[profiles.NAME]` is what `--profile` and `/profile` choose.'),
};
