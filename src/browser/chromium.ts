import { lstatSync, mkdtempSync, readdirSync, readlinkSync, rmdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import type { Browser, ConnectOverCDPTransport } from 'playwright-core';
import { Failure, messageOf } from '../core/failure.js';
import type { Environment } from '../core/shell.js';
import { isAlive, stampOf } from '../system/liveness.js';
import { sendSignal } from '../system/process-table.js';
import { type ChildProcess, startProgram } from '../system/run.js';

const START_MS = 60_000;
const PROFILE = 'panemate-browser-';
/** With more, it would reach the desktop's key ring, the user's proxy and their secrets. */
const PASSED_ON = /^(?:HOME|PATH|TMPDIR|TZ|LANG|LC_\w+|FONTCONFIG_\w+|LD_LIBRARY_PATH|CHROME_DEVEL_SANDBOX)$/;

const FEATURES_OFF = [
  'MediaRouter,WebRtcHideLocalIpsWithMdns,AutofillServerCommunication,OptimizationHints,Translate',
  'NetworkTimeServiceQuerying,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,PaintHolding',
  // Even a headless one would build its address bar, which takes longer than all the rest of its start.
  'WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,PreloadTopChromeWebUI,AimEnabled,SpareRendererForSitePerProcess',
];

const FLAGS = [
  '--headless',
  // It ends when this pipe closes, so also when panemate is killed.
  '--remote-debugging-pipe',
  '--no-startup-window',
  '--no-first-run',
  // Pages get a proxy of their own, the guard. Chromium's own traffic has a proxy that cannot be looked up.
  '--proxy-server=http://nowhere.invalid:1',
  '--proxy-bypass-list=<-loopback>',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  // UDP would pass any proxy.
  '--disable-quic',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  // A development server signs its own certificate, and the guard keeps its traffic on this machine.
  '--allow-insecure-localhost',
  `--disable-features=${FEATURES_OFF.join()}`,
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-domain-reliability',
  '--disable-field-trial-config',
  '--disable-breakpad',
  '--disable-sync',
  '--disable-extensions',
  '--disable-component-extensions-with-background-pages',
  '--disable-back-forward-cache',
  '--disable-dev-shm-usage',
  '--disable-hang-monitor',
  '--no-pings',
  '--password-store=basic',
  '--use-mock-keychain',
  '--mute-audio',
];

/** Chromium refuses to start its sandbox as root. */
function flagsFor(profile: string, userId: number | undefined): string[] {
  return [...FLAGS, `--user-data-dir=${profile}`, ...(userId === 0 ? ['--no-sandbox'] : [])];
}

/** One headless Chromium, with a profile that ends with it. */
export class Chromium {
  readonly browser: Promise<Browser>;
  hasEnded = false;
  private readonly profile: string;
  private readonly child: ChildProcess;
  private readonly ended: Promise<unknown>;
  private lastWords = '';

  constructor(program: string, environment: Environment) {
    removeLeftProfiles();
    const profile = mkdtempSync(join(tmpdir(), `${PROFILE}${stampOf(process.pid)}_`));
    this.profile = profile;
    const passed = Object.fromEntries(Object.entries(environment).filter(([name]) => PASSED_ON.test(name)));
    this.child = startProgram(program, flagsFor(profile, process.getuid?.()), {
      environment: { ...passed, XDG_CONFIG_HOME: profile, XDG_CACHE_HOME: profile },
      cwd: profile,
      stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
      detached: true,
    });
    process.once('exit', this.kill);
    this.child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.lastWords = (this.lastWords + text).slice(-4000);
    });
    this.ended = new Promise((resolve) => this.child.once('exit', resolve).once('error', resolve)).then(this.kill);
    this.browser = this.connect(program);
  }

  async close(): Promise<void> {
    this.kill();
    await this.ended;
    remove(this.profile);
  }

  /** It holds nothing worth saving, and a hung one would not heed a request to end. */
  private readonly kill = (): void => {
    if (this.hasEnded) return;
    this.hasEnded = true;
    process.off('exit', this.kill);
    if (this.child.pid) sendSignal(-this.child.pid, 'SIGKILL');
    remove(this.profile);
  };

  private async connect(program: string): Promise<Browser> {
    const pipe = transportOf(this.child.stdio[3] as Writable, this.child.stdio[4] as Readable);
    const options = { timeout: START_MS, isLocal: true, artifactsDir: this.profile };
    try {
      const { chromium } = await import('./playwright.js');
      const gone = this.ended.then(() => Promise.reject(new Error('it ended at once')));
      return await Promise.race([chromium.connectOverCDP(pipe, options), gone]);
    } catch (error) {
      await this.close();
      const said = this.lastWords.trim().split('\n').at(-1) || messageOf(error).split('\n')[0];
      throw /sandbox|namespace/i.test(this.lastWords)
        ? new Failure('failed', `${program} cannot start its sandbox here, and pages are not opened without it.`, {
            cure: "Use your system's own package of it (on Debian, with chromium-sandbox), or allow user namespaces.",
          })
        : new Failure('failed', `${program} did not start (${said?.slice(0, 200)}).`, {
            cure: 'Set browser under [web] in config.toml to a Chromium or Chrome that works.',
          });
    }
  }
}

/** The DevTools protocol on a pipe: JSON texts, each ended by a NUL. */
function transportOf(input: Writable, output: Readable): ConnectOverCDPTransport {
  const transport: ConnectOverCDPTransport = {
    send: (message) => void input.write(`${JSON.stringify(message)}\0`),
    close: () => void input.end(),
  };
  let unfinished = '';
  input.on('error', () => {});
  output.on('error', () => {}).on('close', () => transport.onclose?.());
  output.setEncoding('utf8').on('data', (text: string) => {
    const [first = '', ...more] = text.split('\0');
    const messages = [unfinished + first, ...more];
    unfinished = messages.pop() ?? '';
    // Playwright expects each in a task of its own.
    for (const message of messages) setImmediate(() => transport.onmessage?.(JSON.parse(message)));
  });
  return transport;
}

/** Those of a panemate that was killed. */
function removeLeftProfiles(): void {
  for (const name of readdirSync(tmpdir()).filter((entry) => entry.startsWith(PROFILE))) {
    const stamp = /^\d+-[^_]+(?=_)/.exec(name.slice(PROFILE.length))?.[0];
    const profile = join(tmpdir(), name);
    const isOwn = lstatSync(profile, { throwIfNoEntry: false })?.uid === process.getuid?.();
    if (stamp && isOwn && !isAlive(stamp)) remove(profile);
  }
}

function remove(profile: string): void {
  try {
    // Chromium keeps its socket in a folder outside the profile, and leaves that behind when it is killed.
    const folder = dirname(readlinkSync(join(profile, 'SingletonSocket')));
    for (const name of ['SingletonSocket', 'SingletonCookie']) rmSync(join(folder, name), { force: true });
    rmdirSync(folder);
  } catch {
    // It made none, or has cleared up.
  }
  try {
    rmSync(profile, { recursive: true, force: true, maxRetries: 3 });
  } catch {
    // The next start takes it.
  }
}
