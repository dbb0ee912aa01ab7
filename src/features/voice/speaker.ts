import type { FeatureContext } from '../../agent/feature.js';
import { homeFolder } from '../../config/paths.js';
import type { CopilotEvent } from '../../core/events.js';
import { Failure, messageOf } from '../../core/failure.js';
import { runTethered } from '../../system/tethered.js';
import { complaintOf, findSpeaker } from './programs.js';
import { spokenText } from './spoken-text.js';

const ON = 'Replies are read aloud. Ctrl-C or a new request stops one, and /speak off ends it.';
/** espeak-ng exits with 0 when it has no sound card. */
const SAID_NOTHING = /^error: /m;

/** Reads replies aloud, one after another. */
export class Speaker {
  private readonly context: FeatureContext;
  private readonly mustWait: () => boolean;
  private isOn = false;
  private waiting: string[] = [];
  private speaking: AbortController | undefined;

  constructor(context: FeatureContext, mustWait: () => boolean) {
    this.context = context;
    this.mustWait = mustWait;
  }

  /** With no argument, to the other state. Returns what to tell the user. */
  turn(argument: string): string {
    if (!['', 'on', 'off'].includes(argument))
      throw new Failure('usage', `/speak takes on or off, and not “${argument}”.`);
    const wantsOn = argument ? argument === 'on' : !this.isOn;
    if (wantsOn) findSpeaker(this.context.settings.voice.speaker, this.context.environment);
    this.hush();
    this.isOn = wantsOn;
    return wantsOn ? ON : 'Replies are no longer read aloud.';
  }

  note(event: CopilotEvent): void {
    if (event.type === 'notice' && event.disputesReply) this.say(event.message);
    else if (['request', 'aside', 'forgotten'].includes(event.type)) this.hush();
    else if (event.type === 'done' && event.reason === 'interrupted') this.hush();
  }

  say(markdown: string): void {
    if (this.isOn && markdown) this.waiting.push(markdown);
    this.goOn();
  }

  /** False when it was silent. */
  hush(): boolean {
    const { speaking } = this;
    this.waiting = [];
    this.speaking = undefined;
    speaking?.abort();
    return speaking !== undefined;
  }

  goOn(): void {
    if (this.speaking || this.mustWait() || this.waiting.length === 0) return;
    const speaking = new AbortController();
    this.speaking = speaking;
    void this.speak(this.waiting.shift() ?? '', speaking.signal)
      .catch((error) => {
        this.turn('off');
        this.context.conversation.emit({ type: 'notice', message: `/speak is off. ${messageOf(error)}` });
      })
      .then(() => {
        if (this.speaking === speaking) this.speaking = undefined;
        this.goOn();
      });
  }

  private async speak(markdown: string, kill: AbortSignal): Promise<void> {
    const { settings, environment } = this.context;
    const text = spokenText(markdown);
    if (!text) return;
    const { name, command } = findSpeaker(settings.voice.speaker, environment);
    const ended = await runTethered(command, { environment, cwd: homeFolder(environment), input: `${text}\n`, kill });
    if (kill.aborted || (ended.status === 0 && !SAID_NOTHING.test(ended.stderr))) return;
    const cure = "Check this machine's sound output, or set `voice.speaker`.";
    throw new Failure('failed', `${name} could not speak (${complaintOf(ended)}).`, { cure });
  }
}
