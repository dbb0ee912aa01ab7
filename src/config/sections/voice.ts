import * as z from 'zod';

const text = (): z.ZodOptional<z.ZodString> => z.string().trim().min(1).optional();

export const voiceSettings = {
  voice: () =>
    z
      .strictObject({
        model: text().describe(
          "whisper.cpp's model: a file, or a folder that holds one. Unset, the one of `setup --voice`.",
        ),
        language: z
          .string()
          .regex(/^(?:[a-z]{2,3}|auto)$/, 'It must be a code such as "en" or "de", or "auto"')
          .default('en')
          .describe('The language that you dictate in, or `auto`.'),
        recorder: text().describe(
          'Run by `sh` to record. It prints raw samples: 16 kHz, mono, signed 16-bit little-endian.',
        ),
        speaker: text().describe('Run by `sh` for `/speak`, with the text as its input.'),
      })
      .prefault({}),
};
