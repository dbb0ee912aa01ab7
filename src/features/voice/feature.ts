import type { Feature } from '../../agent/feature.js';
import type { SlashCommand } from '../../core/session.js';
import type { Listening } from '../../core/voice.js';
import type { Speaker } from './speaker.js';

export const voice: Feature = {
  start(context) {
    // Only beside a pane does the user surely sit at this machine.
    if (!context.fork || !context.panes) return {};
    let speaker: Speaker | undefined;
    let isListening = false;
    let reply = '';
    let lastReply = '';
    const speak: SlashCommand = {
      name: 'speak',
      argumentHint: '[on|off]',
      summary: 'Read replies aloud, or stop that',
      complete: () => ['on', 'off'],
      async run(argument) {
        const { Speaker } = await import('./speaker.js');
        speaker ??= new Speaker(context, () => isListening);
        const text = speaker.turn(argument);
        speaker.say(lastReply);
        return { text };
      },
    };
    // The microphone would hear the loudspeaker.
    async function listen(controls: Listening): Promise<string> {
      isListening = true;
      speaker?.hush();
      try {
        return await (await import('./dictate.js')).dictate(controls, context);
      } finally {
        isListening = false;
        speaker?.goOn();
      }
    }
    return {
      commands: [speak],
      voice: { listen, hush: () => speaker?.hush() ?? false },
      onEvent(event) {
        speaker?.note(event);
        if (event.type === 'text') reply += event.text;
        if (event.type === 'forgotten') lastReply = '';
        if (event.type !== 'reply_end') return;
        if (reply && !event.cut) {
          lastReply = reply;
          speaker?.say(reply);
        }
        reply = '';
      },
      close: () => void speaker?.hush(),
    };
  },
};
