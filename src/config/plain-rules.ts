import * as z from 'zod';
import { settingKeys } from './settings-schema.js';

/** Values that a setting surely takes as they are: any word, any whole number above 0, or one from a list. */
export type PlainRule = 'word' | 'count' | unknown[];

/** By dotted key. The bundler puts the value itself here, so that a start with a plain config.toml builds no schema. */
export function plainRules(): Record<string, PlainRule | undefined> {
  return Object.fromEntries(settingKeys().map(([key, schema]) => [key, ruleOf(schema)]));
}

function ruleOf(schema: z.ZodType): PlainRule | undefined {
  const { checks = [] } = schema._zod.def;
  const hasOnly = (isHarmless: (check: z.core.$ZodCheck) => boolean): boolean => checks.every(isHarmless);
  if (schema instanceof z.ZodDefault || schema instanceof z.ZodOptional) {
    return checks.length === 0 ? ruleOf(schema.unwrap() as z.ZodType) : undefined;
  }
  const takes = (value: unknown): boolean => schema.safeParse(value).success;
  if (schema instanceof z.ZodBoolean) return [true, false].filter(takes);
  if (schema instanceof z.ZodEnum) return schema.options.filter(takes);
  if (schema instanceof z.ZodLiteral) return [...schema.values].filter(takes);
  if (schema instanceof z.ZodString) {
    return hasOnly((check) => check instanceof z.core.$ZodCheckMinLength) && takes('a') ? 'word' : undefined;
  }
  const isCount = schema instanceof z.ZodNumber && hasOnly((check) => check instanceof z.core.$ZodCheckGreaterThan);
  return isCount && takes(1) ? 'count' : undefined;
}
