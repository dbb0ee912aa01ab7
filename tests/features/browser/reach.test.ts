import dgram from 'node:dgram';
import dns from 'node:dns/promises';
import { once } from 'node:events';
import { Socket } from 'node:net';
import ipaddr from 'ipaddr.js';
import { expect, onTestFinished, test, vi } from 'vitest';
import { serveProxy } from '../../support/loopback.js';
import { browse, lacksChromium, redirect, site } from './support.js';

/** No real lookup is made. Any name that is not given is on loopback. */
function lookups(addresses = {}) {
  const lookup = vi
    .spyOn(dns, 'lookup')
    .mockImplementation(async (name) => [{ address: addresses[name] ?? '127.0.0.1', family: 4 }]);
  onTestFinished(() => lookup.mockRestore());
  return () => [...new Set(lookup.mock.calls.map(([name]) => name))].sort();
}

/** An address that is kept for documentation. Only the tests' proxy is told it, and leads it to a server of theirs. */
const PUBLIC = '203.0.113.7';

/** Should the proxy be passed by, the connection is not made. */
function passForPublic() {
  const [{ range }, { connect }] = [ipaddr.IPv4.prototype, Socket.prototype];
  vi.spyOn(ipaddr.IPv4.prototype, 'range').mockImplementation(function () {
    return String(this) === PUBLIC ? 'unicast' : range.call(this);
  });
  vi.spyOn(Socket.prototype, 'connect').mockImplementation(function (...args) {
    const [{ host }] = args.flat();
    if (/^(?:shop|cdn|next)\.test$/.test(host) || host === PUBLIC) throw new Error(`${host} was contacted directly`);
    return connect.apply(this, args);
  });
  onTestFinished(() => void vi.restoreAllMocks());
}

/** Asks for `host` in every way that a page has, and says Tried when the ways that can be awaited have ended. */
const reaching = (host) => `<link rel=stylesheet href="//${host}/style"><link rel=preconnect href="//${host}">
<link rel=prefetch href="//${host}/prefetch"><script src="//${host}/script"></script><img src="//${host}/img">
<iframe src="//${host}/frame"></iframe><iframe src="/hop"></iframe><script>
navigator.sendBeacon('//${host}/beacon');
const work = new Worker(URL.createObjectURL(new Blob(['fetch("http://${host}/worker").catch(() => {}).then(() => postMessage(1))'])));
Promise.allSettled([fetch('//${host}/fetch'), fetch('/hop'), new Promise((end) => { work.onmessage = end }),
  new Promise((end) => { new WebSocket('ws://${host}/socket').onclose = end })]).then(() => document.body.append('Tried'));
</script>`;

const untilTried = (use) =>
  expect.poll(async () => (await use('read', {}, 'decline')).output, { timeout: 20_000 }).toContain('Tried');

test.skipIf(lacksChromium)('an approved development server opens no other port, file or host', async () => {
  const looked = lookups();
  const other = await site({ '/script': 'document.title = "Let in"', '/': 'Other' });
  const udp = dgram.createSocket('udp4').bind(0, '127.0.0.1');
  await once(udp, 'listening');
  onTestFinished(() => void udp.close());
  const packets = [];
  udp.on('message', (packet) => packets.push(packet));
  const app = await site({
    '/': `<body>${reaching(other.host)}<img src="//pictures.test/a"><a href="${other.url}" target=_blank>Pop</a>`,
    '/hop': redirect(`${other.url}/hopped`),
    '/file': redirect(import.meta.url),
    '/rtc': `<body><script>const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${udp.address().port}' }] });
      peer.onicegatheringstatechange = () => peer.iceGatheringState === 'complete' && document.body.append('Tried');
      peer.createDataChannel('a'); peer.setLocalDescription()</script>`,
  });
  const { use } = await browse();

  const opened = await use('open', { url: app.url }, 'approve', 'decline');
  expect(opened.cards[1].proposal.items).toEqual([`${other.host}, on this machine`]);
  expect(opened.output).toMatch(/Not allowed, so not loaded: .*pictures\.test/);
  await untilTried(use);
  const popUp = await use('click', { element: 'Pop' }, 'approve', 'decline');
  expect(popUp.asked[1]).toContain(`let it reach ${other.host}`);
  expect((await use('open', { url: `${app.url}/hop` }, 'decline')).asked[0]).toContain(`Open ${other.url}/hopped`);
  expect((await use('open', { url: `${app.url}/file` })).output).toContain('ERR_UNSAFE_REDIRECT');
  expect((await use('open', { url: import.meta.url })).output).toContain('Only http and https');
  await use('open', { url: `${app.url}/rtc` });
  await untilTried(use);
  expect([other.seen, packets, looked()]).toEqual([[], [], []]);

  await use('open', { url: other.url }, 'approve');
  expect((await use('open', { url: app.url })).output).toContain('Title: Let in');
  await untilTried(use);
  for (const way of ['fetch', 'worker', 'socket', 'hopped', 'frame']) expect(other.seen.join()).toContain(`/${way}`);
});

test.skipIf(lacksChromium)(
  'a site takes consent, goes through the proxy, is audited, and reaches nothing private',
  async () => {
    passForPublic();
    const looked = lookups({ 'shop.test': PUBLIC, 'cdn.test': PUBLIC, 'next.test': PUBLIC });
    const own = await site({ '/': '<a href="http://shop.test/probe">Shop</a>' });
    const far = await site({
      '/': `<script src="//cdn.test/lib"></script><script src="//ads.test/spy"></script><script>console.error('theirs')</script>
      <form method=post action=/find><input name=q aria-label=Search></form><button>Pay now</button>`,
      '/lib': 'document.title = "With the library"',
      '/find': redirect('http://next.test/landed'),
      '/landed': 'Landed',
      '/probe': `<body>${reaching(own.host)}<script src="//inside.test:${own.port}/named"></script>`,
      '/hop': redirect(`${own.url}/hopped`),
    });
    const proxy = await serveProxy(far);
    for (const [name, value] of Object.entries({
      http_proxy: `http://me:pw@${proxy.host}`,
      https_proxy: proxy.host,
      no_proxy: 'none.test',
    }))
      vi.stubEnv(name, value);
    onTestFinished(() => void vi.unstubAllEnvs());
    const { use, sent, conversation } = await browse();

    await use('open', { url: 'http://shop.test/' }, 'decline');
    expect([looked(), proxy.asked]).toEqual([[], []]);
    const withoutAds = ({ proposal }) => ({ choice: 'approve', leftOut: [proposal.items.indexOf('ads.test')] });
    const opened = await use('open', { url: 'http://shop.test/' }, 'approve', withoutAds);
    expect(opened.cards[0].proposal).toEqual({ kind: 'send', destination: 'shop.test', text: 'http://shop.test/' });
    expect(opened.output).toContain('With the library');
    expect(opened.output).not.toContain('theirs');
    expect(looked()).toEqual(['cdn.test', 'shop.test']);
    expect(new Set(proxy.asked.map(({ target, login }) => `${target} ${login}`))).toEqual(
      new Set([`${PUBLIC}:80 Basic ${btoa('me:pw')}`]),
    );

    expect((await use('click', { element: 'Pay now' }, 'decline')).cards[0].risk).toBe('danger');
    const secret = await use('type', { element: 'Search', text: `ghp_${'aB3dE6gH9'.repeat(4)}` });
    expect([secret.asked, secret.output]).toEqual([[], expect.stringContaining('holds a secret')]);
    const found = await use('type', { element: 'Search', text: 'socks', submit: true }, 'approve', 'approve');
    expect(found.asked).toEqual([
      'Type "socks" into the field "Search" and press Enter, on http://shop.test/. The text goes to shop.test',
      'http://next.test/landed',
    ]);
    expect(found.output).toContain('Landed');
    const audit = (await sent()).map(({ destination, text }) => `${destination}: ${text}`).join('\n');
    expect(audit).toContain('POST http://shop.test/find\nq=socks');
    expect(audit).toContain('GET http://cdn.test/lib');
    expect(audit + far.seen).not.toContain('ads.test');

    // Though the user's own server is approved, and the page is reached from it.
    conversation.outbound.noteAnswer('shop.test', 'allow_conversation');
    await use('open', { url: own.url }, 'approve');
    const probed = await use('click', { element: 'Shop' }, 'approve', 'approve');
    expect(probed.cards[1].proposal.items).toEqual([`inside.test:${own.port}`]);
    await use('open', { url: 'http://shop.test/probe' });
    await untilTried(use);
    expect((await use('open', { url: 'http://shop.test/hop' })).output).toContain(
      'a page from elsewhere may not reach',
    );
    expect((await use('open', { url: `http://inside.test:${own.port}/` }, 'approve')).output).toContain(
      'is at a loopback address',
    );
    expect(own.seen.filter((line) => !/\/(?:favicon\.ico)?$/.test(line))).toEqual([]);
    expect((await use('open', { url: own.url }, 'decline')).asked).toHaveLength(1);

    await use('open', { url: 'https://shop.test/' });
    expect(proxy.asked.map(({ target }) => target)).toContain('shop.test:443');
    expect(looked()).toEqual(['cdn.test', 'inside.test', 'next.test', 'shop.test']);
    conversation.outbound.isOffline = true;
    expect((await use('open', { url: 'http://shop.test/' })).status).toBe('refused');
  },
);
