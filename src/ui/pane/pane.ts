import { type Answer, MODES } from '../../core/approval.js';
import type { CopilotEvent } from '../../core/events.js';
import { messageOf } from '../../core/failure.js';
import type { InputHistory, Session } from '../../core/session.js';
import type { Voice } from '../../core/voice.js';
import { clip, oneLine } from '../../text/columns.js';
import { isSideQuestion } from '../../text/side-question.js';
import { type CardDialog, type CardOutcome, editedTo } from '../card/card-dialog.js';
import type { CardLook } from '../card/card-view.js';
import { type EditFile, editText } from '../screen/external-editor.js';
import type { Key } from '../screen/keyboard.js';
import type { Screen } from '../screen/live-region.js';
import { noticeRows } from '../text/event-rows.js';
import { QuitWarning } from '../text/quit-warning.js';
import { type Activity, waitsForUser } from './activity.js';
import { ConversationView } from './conversation-view.js';
import { type Copy, copyCommand } from './copy-command.js';
import { Dictation } from './dictation.js';
import { greetingRows } from './help.js';
import { ANYWHERE, type KeyAction, type KeyContext, routeKey } from './pane-keys.js';
import { Picker } from './picker.js';
import { RequestEditor } from './request-editor.js';
import { type OwnCommand, SlashRunner } from './slash-runner.js';
import { statusRows } from './status-line.js';

/** A request may start with a path, which soon shows a second slash or a dot. */
const SLASH_COMMAND = /^\/[a-z]*(?: |$)/;
const ANSWER = /^(?:[a-z]|yes|no)$/i;
const REST_OF_WORD: Partial<Record<Answer['choice'], string>> = { approve: 'es', decline: 'o' };

/** What the pane needs from whoever owns the terminal and the clock. */
export interface PaneHost {
  screen: Screen;
  redraw(): void;
  /** Prints the whole transcript again. */
  repaint(): void;
  quit(): void;
  editFile: EditFile;
  /** Without it there is no /copy. */
  copy?: Copy;
  /** More that are not the session's. */
  commands?: OwnCommand[];
  /** Without it, nothing that is typed outlasts the pane. */
  history?: InputHistory;
  /** Without it there is no dictation. */
  voice?: Voice;
}

/** Joins the keys, the session and the views. */
export class Pane {
  readonly view: ConversationView;
  readonly dictation: Dictation | undefined;
  private readonly session: Session;
  private readonly look: CardLook;
  private readonly host: PaneHost;
  private readonly slash: SlashRunner;
  private readonly editor: RequestEditor;
  /** Set while Ctrl-R's list is open. */
  private search: Picker | undefined;
  private readonly quitWarning = new QuitWarning();
  private quitOffered = false;
  private previousKey = '';
  private lastTyped = '';
  /** A `yes` or `no` typed so slowly that its first letter answered leaves this behind, which is no request. */
  private restOfWord: string | undefined;
  /** The last card lapsed, so an answer that comes now was meant for it, and is no request. */
  private hasLapsed = false;
  /** Some of the editor's text was spoken. */
  private holdsSpeech = false;

  constructor(session: Session, look: CardLook, host: PaneHost) {
    const { theme } = look;
    const { screen, redraw, editFile, copy, history } = host;
    this.session = session;
    this.look = look;
    this.host = host;
    this.view = new ConversationView(look);
    this.dictation = host.voice && this.dictationBy(host.voice);
    const own = [
      ...(copy ? [copyCommand(this.view, copy)] : []),
      ...(this.dictation ? [this.dictation.command] : []),
      ...(host.commands ?? []),
    ];
    const controls = {
      screen,
      clear: () => this.clear(),
      quit: () => this.quit(),
      redraw,
      editFile,
      keep: (text: string) => history?.keep(text),
    };

    this.slash = new SlashRunner(session, own, this.view, theme, controls);
    this.editor = new RequestEditor({
      commands: this.slash.commands,
      complete: (line) => this.slash.complete(line),
      earlier: () => history?.earlier() ?? [],
      screen,
      theme,
      onSubmit: (text) => this.submit(text),
      onChange: redraw,
    });
    this.greet();
  }

  get isAnimated(): boolean {
    if (this.dictation?.isTranscribing) return true;
    return this.activity !== undefined && !waitsForUser(this.activity) && (!this.view.dialog || this.view.isAnswering);
  }

  private get activity(): Activity | undefined {
    return this.view.activity ?? this.slash.activity;
  }

  apply(event: CopilotEvent): void {
    if (event.type === 'request') {
      // `/escalate why` must not come back as `why`, which would go to another model.
      if (!this.lastTyped.endsWith(event.text)) this.editor.remember(event.text);
      this.quitOffered = false;
    }
    if (event.type === 'answer' || event.type === 'done')
      this.hasLapsed = 'choice' in event && event.choice === 'lapsed';
    if (!this.view.activity) this.slash.follow(event, performance.now());
    this.view.apply(event, performance.now());
  }

  close(): void {
    this.slash.abort();
    this.view.reply.end({ cut: true }, performance.now());
  }

  press(key: Key, now: number): void {
    const { dialog } = this.view;
    if (this.pressForVoice(key, now)) return;
    // The user has read what they wanted in the list, and types the next command.
    if (key.text.startsWith('/') && this.slash.prompt instanceof Picker && !this.slash.prompt.hasQuery)
      this.slash.prompt.cancel();
    const prompt = this.slash.prompt ?? this.search;
    if (prompt) {
      dialog?.lookedAway();
      prompt.press(key);
      return;
    }
    const route = (): KeyAction[] => routeKey(key.name, this.keyContext());
    if (dialog && !route().includes('card')) this.editor.insert(dialog.passBy(now));
    const actions = route();
    this.previousKey = key.name;
    this.quitOffered = false;
    for (const action of actions) this.act(action, key, now);
  }

  /** To be called at the open card's `wakeAt`. */
  wake(now: number): void {
    const { dialog } = this.view;
    if (!dialog) return;
    const outcome = dialog.wake(now);
    if (outcome.to === 'card' && outcome.answer) this.restOfWord = REST_OF_WORD[outcome.answer.choice];
    this.follow(dialog, outcome);
  }

  liveRows(width: number, height: number): string[] {
    const { theme } = this.look;
    const { dialog } = this.view;
    const prompt = this.slash.prompt ?? this.search;
    const hasText = this.editor.hasText || prompt !== undefined;
    const cardHasKeys = !this.dictation?.isOn && (dialog?.hasKeys(hasText) ?? false);
    const placeholder = cardHasKeys && !dialog?.isEditing ? 'waiting for your answer' : '';
    const advice = prompt || this.dictation?.isOn ? undefined : this.advice(cardHasKeys);
    const status = [
      ...statusRows(this.session.snapshot().status, width, theme),
      ...(this.dictation?.rows(width, theme) ?? []),
    ];
    const bottom = [
      ...(prompt?.render(width, theme, height - status.length - 1) ??
        this.editor.render(width, !cardHasKeys, placeholder, dialog?.held)),
      ...(advice ? [theme.yellow(clip(` ${advice}`, width))] : []),
      ...status,
    ];
    const isTyping = hasText || this.dictation?.isOn === true;
    return [
      ...this.view.liveRows(width, height - bottom.length, isTyping, this.activity, performance.now()),
      ...bottom,
    ];
  }

  private advice(cardHasKeys: boolean): string | undefined {
    if (this.quitOffered) return 'Press ctrl-c again to quit';
    if (!this.view.dialog || cardHasKeys || !this.editor.hasText) return undefined;
    if (this.isSpokenAnswer(this.editor.text)) return 'tab: to the card, which speech cannot answer';
    if (this.view.dialog.isAnswer(this.editor.text)) return undefined;
    return `tab: to the card · enter: ${isSideQuestion(this.editor.text) ? 'ask' : 'send instead'}`;
  }

  private keyContext(): KeyContext {
    const { dialog, shownHint } = this.view;
    const { activity } = this;
    const turn = activity?.command ? 'command' : 'model';
    const card = dialog?.isEditing ? 'editing' : 'open';
    return {
      editorHasText: this.editor.hasText,
      completing: this.editor.isCompleting,
      card: dialog ? card : 'none',
      turn: activity ? turn : 'none',
      hinting: shownHint !== undefined,
      previous: this.previousKey,
      quitOffered: this.quitOffered,
    };
  }

  private act(action: KeyAction, key: Key, now: number): void {
    const { session, editor, host, view } = this;
    const handlers: Record<KeyAction, () => void> = {
      quit: () => this.quit(),
      repaint: host.repaint,
      offer_quit: () => {
        this.quitOffered = true;
      },
      clear_editor: () => {
        editor.text = '';
      },
      stop: () => {
        this.slash.abort();
        session.stop();
      },
      interrupt: () => session.interrupt(),
      hand_over: () => session.handOver(),
      take_hint: () => view.shownHint && this.send(view.shownHint.request),
      edit_outside: () =>
        this.editOutside(editor.text, (text) => {
          editor.text = text;
        }),
      search_typed: () => this.openSearch(),
      dictate: () => this.dictation?.start(),
      cycle_mode: () => session.setMode(MODES[MODES.indexOf(session.snapshot().status.mode) + 1] ?? MODES[0]),
      toggle_thinking: () => {
        view.reply.thinkingUnfolded = !view.reply.thinkingUnfolded;
        host.repaint();
      },
      card: () => view.dialog && this.pressOnCard(view.dialog, key, now),
      editor: () => this.pressInEditor(key),
    };
    handlers[action]();
  }

  private dictationBy(voice: Voice): Dictation {
    const { view, host, look } = this;
    return new Dictation(voice, {
      onChange: host.redraw,
      onNotice: (message) => view.transcript.add('steps', (width) => noticeRows(message, width, look.theme)),
      onError: (message) => view.showError(message),
      onEnd: (words) => {
        view.dialog?.lookedAway();
        if (!words) return;
        this.editor.insertWords(words);
        this.holdsSpeech = true;
        this.session.showIntent();
      },
    });
  }

  /** True when the key is spent. While a dictation lasts, no card gets one. */
  private pressForVoice(key: Key, now: number): boolean {
    const { dictation, editor, view, host } = this;
    this.holdsSpeech &&= editor.hasText;
    if (dictation?.takes(key.name)) view.dialog?.lookedAway();
    else if (dictation?.isOn && !this.slash.prompt) {
      view.dialog?.lookedAway();
      this.act(key.name === 'ctrl+d' && !editor.hasText ? 'quit' : (ANYWHERE.get(key.name) ?? 'editor'), key, now);
    } else {
      const wasSpeaking = (key.name === 'ctrl+c' || key.name === 'escape') && host.voice?.hush();
      // Whatever else is under way is to be stopped too.
      if (!wasSpeaking || this.activity || view.dialog) return false;
    }
    this.quitOffered = false;
    return true;
  }

  /** A transcript has it as `Yes.` */
  private isSpokenAnswer(text: string): boolean {
    return this.holdsSpeech && this.view.dialog?.isAnswer(text.replace(/\p{P}/gu, '')) === true;
  }

  /** What is chosen goes to the editor, unsent. */
  private openSearch(): void {
    const options = this.editor.recall().map((text) => ({ label: text, value: text }));
    const onEnd = (text: string | undefined): void => {
      this.search = undefined;
      if (text !== undefined) this.editor.text = text;
    };
    this.search = new Picker('Earlier requests', options, onEnd, oneLine(this.editor.text));
  }

  private pressInEditor(key: Key): void {
    this.editor.press(key);
    // Ollama reads a warm-up to its end, so none is begun for a /command, which may make all of it useless.
    if (key.name !== 'enter' && this.editor.hasText && !SLASH_COMMAND.test(this.editor.text)) this.session.showIntent();
  }

  private editOutside(text: string, onEdited: (text: string) => void): void {
    void editText(text, this.host.editFile)
      .then(onEdited, (error) => this.view.showError(messageOf(error)))
      .then(this.host.redraw);
  }

  private pressOnCard(dialog: CardDialog, key: Key, now: number): void {
    const outcome = dialog.press(key, this.editor.hasText, now);
    if (outcome.to === 'editor') {
      this.editor.insert(outcome.before);
      this.pressInEditor(key);
    } else this.follow(dialog, outcome);
  }

  private follow(dialog: CardDialog, outcome: CardOutcome): void {
    if (dialog.isEditing && dialog.card.rehearsal?.status === 'running') this.session.keepCard(dialog.card.id);
    if (outcome.to === 'outside') {
      this.editOutside(outcome.text, (text) => {
        const answer = editedTo(text);
        if (answer) this.answer(dialog, answer);
      });
    } else if (outcome.answer) this.answer(dialog, outcome.answer);
  }

  private answer({ card }: CardDialog, answer: Answer): void {
    this.view.closeCard(card.id, answer.choice);
    this.session.answer(card.id, answer);
  }

  private submit(text: string): void {
    const { restOfWord } = this;
    const { dialog } = this.view;
    this.restOfWord = undefined;
    if (!text || text === restOfWord || (this.hasLapsed && !dialog && ANSWER.test(text))) return;
    if (this.isSpokenAnswer(text)) {
      this.view.showError('Speech never answers a card. Type your answer.');
      dialog?.lookedAway();
      return;
    }
    const outcome = dialog?.submit(text);
    if (dialog && outcome) this.follow(dialog, outcome);
    else {
      this.editor.remember(text);
      this.lastTyped = text;
      if (!/^\/(?:quit|tasks)$/.test(text)) this.quitWarning.reset();
      if (this.slash.take(text)) return;
      this.send(text);
      this.host.history?.keep(text);
    }
  }

  private send(text: string): void {
    this.view.dropHint();
    const { dialog, activity, queued } = this.view;
    const task = dialog?.card.task;
    const request = { text, ...(task && { task }) };
    if (this.session.askAside(request)) return;
    if (dialog) this.answer(dialog, { choice: 'decline' });
    else if (activity?.command) this.session.stop();
    else if (activity) queued.add(request);
    void this.session.send(request).then(() => {
      if (queued.delete(request)) this.host.redraw();
    });
  }

  private quit(): void {
    const message = this.quitWarning.take(this.session.snapshot().status.tasks);
    if (message) this.view.apply({ type: 'notice', message }, performance.now());
    else this.host.quit();
  }

  private clear(): void {
    this.session.clear();
    this.view.clear(performance.now());
    this.greet();
    this.host.repaint();
  }

  private greet(): void {
    this.view.transcript.add('alone', (width) => greetingRows(width, this.look.theme));
  }
}
