export interface PreflightFinding {
  /** One short sentence, fit for a card. */
  message: string;
  /** More facts for the model, such as the nearest program or lines of the manual. */
  help?: string;
}

/** A finding that is not `sure` is only a warning. */
export interface Suspicion extends PreflightFinding {
  sure: boolean;
}

const MAX_SHOWN = 60;

/** A piece of the command, short enough to stand in a message. */
export function shown(text: string): string {
  const line = text.replace(/\s+/g, ' ');
  return `\`${line.length > MAX_SHOWN ? `${line.slice(0, MAX_SHOWN)}...` : line}\``;
}
