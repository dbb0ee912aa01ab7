import type { Settings } from '../config/settings-schema.js';
import { Failure } from '../core/failure.js';
import type { ChatModel, ModelChoice } from '../core/model.js';
import type { Environment } from '../core/shell.js';
import { connectOllama } from './ollama/connect.js';

export interface ModelSurroundings {
  settings: Settings;
  environment: Environment;
  /** For the pane, where the next question may come after a long command. */
  staysLoaded?: boolean;
}

/** What the choice leaves open comes from the settings. */
export function connectModel(
  choice: ModelChoice,
  surroundings: ModelSurroundings,
  signal: AbortSignal,
): Promise<ChatModel> {
  return connectOllama({ ...surroundings, model: choice.model }, signal);
}

/** Who `above_my_paygrade` asks. Throws a `Failure` with the cure when nobody can be asked. */
export function escalationChoice(_: ModelSurroundings): ModelChoice {
  throw new Failure('failed', 'No stronger model is set up.');
}

/** Who takes over when the main model fails, if the settings name anyone. */
export function fallbackChoice(_: ModelSurroundings): ModelChoice | undefined {
  return undefined;
}
