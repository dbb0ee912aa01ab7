import { Failure } from '../core/failure.js';
import type { ChatRequest } from '../core/model.js';

/** A service does not say which of its models can see. Any other is tried, and known by its refusal. */
const TEXT_ONLY = /gpt-oss|gpt-3\.5|\bo[13]-mini|deepseek-(?:chat|reasoner|r1|v3)|codestral|-coder\b/i;
/** Servers word it in many ways. Groq's is only that the content must be a string. */
const REFUSES_PICTURES = /image|multi-?modal|\bvision\b|mmproj|content.{0,12} must be a string/i;

export const isLikelyToSee = (model: string): boolean => !TEXT_ONLY.test(model);

/** The error as it is, unless it is a server's no to the pictures of this request. */
export function withPictureRefusal(error: unknown, { messages }: ChatRequest, model: string): unknown {
  if (!(error instanceof Failure) || ['context_overflow', 'unreachable'].includes(error.kind)) return error;
  const hasImages = messages.some((message) => message.role === 'user' && message.images);
  const said = error.message.replaceAll(model, '');
  if (!hasImages || !REFUSES_PICTURES.test(said) || /HTTP (?:40[128]|429)/.test(said)) return error;
  const reason = /\(HTTP \d+: (.*)\)\. /.exec(error.message)?.[1] ?? error.problem.replace(/\.$/, '');
  return new Failure('picture_refused', `${model} did not take the picture (${reason}).`);
}
