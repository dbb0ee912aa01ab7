import type { Finding } from './finding.js';

export interface SecretPattern {
  name: string;
  /**
   * The secret is the first group that took part, or else the whole match. To stay linear, a repeat is bounded,
   * or follows a boundary that its own characters cannot make, or is the last thing that must match.
   */
  regex: RegExp;
  /** In lower case. Every match holds one of these, so most texts are spared the time to compile the pattern. */
  cues?: string[];
  /** Weeds out matches that only look like a secret. */
  accepts?(value: string, match: RegExpExecArray, text: string): boolean;
  /** Text before the secret, the secret, and text after it. */
  sample: [string, string, string?];
  nearMiss: string;
}

/** Samples are put together at run time, so that no scanner takes this file for a leak. */
function filler(length: number, alphabet = 'a1Bc2De3Fg4Hi5Jk6Lm7No8Pq9'): string {
  return alphabet.repeat(Math.ceil(length / alphabet.length)).slice(0, length);
}
const hex = (length: number): string => filler(length, '0a1b2c3d4e5f6');

/** The `\n` of escaped text and the `%3D` of a URL end in a letter, and still separate words. */
const WORD_START = String.raw`(?<=^|[^A-Za-z0-9]|\\[nrt]|%[0-9A-F]{2})`;
const isRandom = (value: string): boolean => /[0-9]/.test(value) && /[A-Z]/.test(value);

function token(name: string, shape: RegExp, sample: string, nearMiss: string): SecretPattern {
  return { name, regex: new RegExp(WORD_START + shape.source, 'dg'), sample: ['found ', sample, ' here'], nearMiss };
}

export const VENDOR_TOKENS: SecretPattern[] = [
  token('GitHub', /gh[pousr]_[A-Za-z0-9]{36,}/, `ghp_${filler(36)}`, 'ghp_example'),
  token('GitHub, fine-grained', /github_pat_\w{40,}/, `github_pat_${filler(82)}`, 'github_pat_name'),
  token('GitLab', /gl(?:pat|rt|dt|ptt|cbt|oas)-[\w-]{20,}(?:\.\w{2}\.\w{9})?/, `glpat-${filler(20)}`, 'glpat-short'),
  token('AWS key id', /(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b/, `AKIA${filler(16).toUpperCase()}`, 'ASIA-PACIFIC'),
  token('Google API', /AIza[\w-]{35,}/, `AIza${filler(35)}`, 'AIzawa'),
  token('Google OAuth', /(?:ya29\.|GOCSPX-|AQ\.Ab)[\w.-]{24,}/, `ya29.${filler(60)}`, 'ya29.txt'),
  {
    ...token(
      'OpenAI, Anthropic and their like',
      /sk-[\w-]{20,}/,
      `sk-ant-api03-${filler(93)}`,
      'sk-ecdsa-sha2-nistp256@openssh.com',
    ),
    accepts: (value) => isRandom(value) || /[A-Za-z0-9]{20}/.test(value),
  },
  token('Stripe', /(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}/, `sk_live_${filler(24)}`, `pk_live_${filler(24)}`),
  token('Slack', /(?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{9,}/, `xoxb-${'12'.repeat(6)}-${filler(24)}`, 'xoxb-your-token'),
  token('npm', /npm_[A-Za-z0-9]{36,}/, `npm_${filler(36)}`, 'npm_config_registry'),
  token('PyPI', /pypi-Ag[\w-]{40,}/, `pypi-Ag${filler(70)}`, 'pypi-Agent'),
  token('RubyGems', /rubygems_[0-9a-f]{48}/, `rubygems_${hex(48)}`, 'rubygems_version'),
  token('Hugging Face', /hf_[A-Za-z0-9]{30,}/, `hf_${filler(34)}`, 'hf_hub_download'),
  token('Groq, xAI and Perplexity', /(?:gsk_|xai-|pplx-)[A-Za-z0-9]{40,}/, `gsk_${filler(52)}`, 'xai-grok-4'),
  token('Replicate', /r8_[A-Za-z0-9]{37,}/, `r8_${filler(37)}`, 'r8_rules'),
  token('Tavily', /tvly-(?:dev-|prod-)?[A-Za-z0-9]{24,}/, `tvly-${filler(32)}`, 'tvly-YOUR_KEY'),
  token('SendGrid', /SG\.[\w-]{22}\.[\w-]{40,}/, `SG.${filler(22)}.${filler(43)}`, 'SG.example.com'),
  token('Twilio and Mailgun', /(?:SK|key-)[0-9a-f]{32}\b/, `SK${hex(32)}`, `cache-key-${hex(40)}`),
  token('DigitalOcean', /do[por]_v1_[0-9a-f]{64}/, `dop_v1_${hex(64)}`, 'dop_v1_name'),
  token('Docker Hub', /dckr_[po]at_[\w-]{24,}/, `dckr_pat_${filler(27)}`, 'dckr_pat_name'),
  token('Shopify', /shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32}/, `shpat_${hex(32)}`, 'shpat_name'),
  token('Vault', /hv[sbr]\.[\w-]{24,}/, `hvs.${filler(24)}`, 'hvs.config'),
  token('Grafana', /gl(?:sa|c)_[\w+/=]{32,}/, `glsa_${filler(32)}_${hex(8)}`, 'glsa_check'),
  token('Atlassian', /ATATT3[\w=-]{40,}/, `ATATT3${filler(180)}`, 'ATATT3'),
  token('Databricks', /dapi[0-9a-f]{32}/, `dapi${hex(32)}`, 'dapibus'),
  token('Linear, Notion and Supabase', /(?:lin_api|ntn|sbp)_[A-Za-z0-9]{40,}/, `lin_api_${filler(40)}`, 'sbp_url'),
  token('Tailscale', /tskey-[a-z]{3,8}-[A-Za-z0-9-]{24,}/, `tskey-auth-${filler(40)}`, 'tskey-auth-xxxx'),
  token('age', /AGE-SECRET-KEY-1[A-Z0-9]{58}/, `AGE-SECRET-KEY-1${filler(58).toUpperCase()}`, `age1${hex(58)}`),
  token('Telegram', /(?:bot)?(\d{8,10}:AA[\w-]{33,})/, `${'12'.repeat(5)}:AA${filler(33)}`, '1212121212:AAPL'),
];

const NOT_A_VALUE =
  /^(?:true|false|yes|no|on|off|null|nil|none|undefined|unset|required|optional|string|str|number|int|bool|boolean|bytes|any|await|new|x+|\W+)$/i;
/** A variable, a substitution or a template's blank. */
const REFERENCE =
  /^(?:\\?\$[({]|\\?\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+|\d)(?![\w$])|`|\{\{|\{\w*\}$|<[\w .-]*>?$|%\w+%$|%s$)/;
const isLiteral = (value: string): boolean => !NOT_A_VALUE.test(value) && !REFERENCE.test(value);

const SECRET_NAME =
  /passw(?:or)?d|passphrase|secret|(?:^|_)(?:pass|pwd|pat|auth|credentials?|token|key)(?:_\d+)?$|apikey|token$/;
/** Names of something about a secret, or of another kind of key. */
const HARMLESS_NAME =
  /^(?:old)?pwd$|^passwd$|_(?:file|path|dir|name|names|ref|url|uri|id|arn|length|type|policy|field|enabled|authentication|command|stdin)$|(?:^|_)(?:public|pub|publishable|primary|foreign|sort|partition|cache|hot|bind|host|gpg|signing)_key$|^secrets$/;
const PATH = /^(?:~|\.{0,2})\/(?:[a-z_.][\w.@-]*\/)*[a-z_.][\w.@-]*$/;
const CODE = /^[A-Za-z_][\w.?]*[([<]|^[A-Za-z_]+(?:\??\.[A-Za-z_]+)+[,;)]*$|^[[{(|>&*!]-?$|^[[{]/;

function isSecretSetting(value: string, match: RegExpExecArray, text: string): boolean {
  const written = /^[\w.-]+/.exec(match[0])?.[0] ?? '';
  const name = written
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/[.-]/g, '_')
    .toLowerCase();
  if (!SECRET_NAME.test(name) || HARMLESS_NAME.test(name) || !isLiteral(value) || PATH.test(value)) return false;
  const isPassword = /pass|pwd/.test(name);
  const isVariable = written === written.toUpperCase();
  const isQuoted = /["']/.test(text[match.index + match[0].length - 1] ?? '');
  const isTight = match[0][written.length] === '=';
  if (/^(?:key|auth|pass|pat)$/.test(name) && !isVariable) return value.length >= 16 && isRandom(value);
  if (!isQuoted && !(isVariable && isTight) && CODE.test(value)) return false;
  if (!isQuoted && !isTight && /^[A-Za-z_]+[,;.)]*$/.test(value)) {
    // A bare word is a value only at the end of a line of YAML or INI. Elsewhere it is prose or code.
    const next = text.slice(match.index + match[0].length, match.index + match[0].length + 2);
    const isInSentence = /[a-z] $/.test(text.slice(Math.max(0, match.index - 2), match.index));
    const isLikely = isPassword || (value.length >= 8 && !isInSentence);
    return /^(?:$|[\r\n]| #)/.test(next) && /[A-Za-z]$/.test(value) && isLikely;
  }
  if (isPassword || name.includes('secret')) return true;
  if (isVariable || /api_?key|token/.test(name)) return value.length >= 4 && !/^\d{1,7}$/.test(value);
  return value.length >= 12 && /\d/.test(value);
}

/** In double quotes, in those of escaped JSON, or in single quotes. */
const QUOTED = String.raw`"((?:[^"\\\n]|\\.){1,4096})"|\\"([^"\\\n]{1,4096})\\"|'([^'\n]{1,4096})'`;
const BARE = String.raw`["']?((?:[^\s"'\x60\\;&]|[;&](?![\s&]|$|[\w-]{1,40}=)){1,8192})`;
const VALUE = `(?:${QUOTED}|${BARE})`;

function flag(
  name: string,
  cues: string[],
  lead: RegExp,
  sample: SecretPattern['sample'],
  nearMiss: string,
): SecretPattern {
  const accepts = (value: string): boolean => isLiteral(value) && !value.startsWith('-');
  return { name, cues, regex: new RegExp(lead.source + VALUE, 'dg'), accepts, sample, nearMiss };
}

const IN_CONTEXT: SecretPattern[] = [
  {
    name: 'JSON Web Token',
    cues: ['eyj'],
    regex: /(?<=^|[^\w-]|\\n)eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]+){0,3}/dg,
    sample: ['jwt ', `eyJ${filler(20)}.eyJ${filler(40)}.${filler(43)}`],
    nearMiss: 'eyJhbGciOiJIUzI1NiJ9 is a header',
  },
  {
    name: 'webhook address',
    cues: ['hooks'],
    regex: /(?:hooks\.slack\.com\/(?:services|workflows)|discord(?:app)?\.com\/api\/webhooks)\/([\w/-]{24,})/dg,
    sample: ['https://hooks.slack.com/services/', `T0001/B0001/${filler(24)}`],
    nearMiss: 'https://hooks.slack.com/services/',
  },
  {
    name: 'Authorization header',
    cues: ['authorization'],
    regex: /authorization\\?["']?[ \t]{0,4}[:=][ \t]{0,4}\\?["']?(?:[a-z-]{3,12} {1,4})?([\w.~+/=:-]{6,})/dgi,
    accepts: (value) => !/^(?:[A-Z]?[a-z]+[.:]?|[A-Z_]+)$/.test(value),
    sample: ['curl -H "Authorization: Basic ', `${filler(22)}==`, '" localhost'],
    nearMiss: 'curl -H "Authorization: Bearer $TOKEN" localhost',
  },
  {
    name: 'bearer token',
    cues: ['bearer'],
    regex: /\bbearer {1,4}([\w.~+/=-]{12,})/dgi,
    accepts: (value) => /\d|[a-z][A-Z]/.test(value),
    sample: ['sent Bearer ', filler(30)],
    nearMiss: 'uses Bearer authentication',
  },
  {
    name: 'cookie header',
    cues: ['cookie:'],
    regex: /\bcookie: ?([\w.-]{1,64}=[^\s"']{8,4096}(?: [\w.-]{1,64}=[^\s"']{1,4096}){0,32})/dgi,
    sample: ['> Cookie: ', `sid=${filler(24)}; theme=dark`],
    nearMiss: 'Cookie: not set',
  },
  {
    name: 'password in a URL',
    cues: ['://'],
    regex: /:\/\/[^\s:/"']{0,128}:([^\s/"]{1,256})@[\w[]/dg,
    accepts: isLiteral,
    sample: ['postgres://app:', 'p@ss-w0rd', '@db:5432/app'],
    nearMiss: 'http://localhost:8080/@scope/name and https://app:${PASSWORD}@db',
  },
  {
    name: 'signature in a URL',
    cues: ['sig=', 'signature='],
    regex: /[?&;](?:sig|[\w-]{0,8}signature)=([\w%+/=-]{20,})/dgi,
    sample: ['https://files.example/a?sv=1&sig=', filler(44), '&sp=r'],
    nearMiss: 'https://files.example/a?sig=none',
  },
  {
    name: 'setting with a telling name',
    cues: ['pass', 'pwd', 'secret', 'token', 'key', 'auth', 'credential', 'pat'],
    regex: new RegExp(
      String.raw`(?<![\w.-])(?=[\w.-]{0,80}?(?:pass|pwd|secret|token|key|auth|credential|pat\b))[\w.-]{1,96}` +
        String.raw`(?:\\?["']\]?)?(?:=(?![=>])|[ \t]{1,32}:?=(?![=>])[ \t]{0,8}|[ \t]{0,8}=>[ \t]{0,8}|[ \t]?:[ \t]{1,32}|(?<=["'][ \t]?):)${VALUE}`,
      'dgi',
    ),
    accepts: isSecretSetting,
    sample: ['export DB_PASSWORD="', 'correct horse; battery', '"'],
    nearMiss: 'TOKEN=$TOKEN PWD=/srv/app MAX_TOKENS=4096 SSH_KEY=~/.ssh/id_ed25519 unexpected token: identifier',
  },
  {
    name: 'XML element',
    cues: ['</'],
    regex: /<[\w.:-]{0,40}?(?:password|passphrase|secret|token|api-?key)>([^<\n]{1,4096})<\//dgi,
    accepts: isLiteral,
    sample: ['<server><password>', 'hunter2', '</password></server>'],
    nearMiss: '<password>${env.PASSWORD}</password>',
  },
  {
    name: 'encoded key, as in a kubeconfig',
    cues: ['data'],
    regex: /key[-_]?data\\?["']?: {0,4}\\?["']?([\w+/=-]{40,})/dgi,
    sample: ['    client-key-data: ', `${filler(80)}==`],
    nearMiss: '    client-key-data: DATA+OMITTED',
  },
  {
    name: 'password hash',
    cues: [':$'],
    regex: /:(\$(?:[156y]|2[aby]|apr1|gy)\$[\w$./=]{20,})/dg,
    sample: ['root:', `$6$${filler(16)}$${filler(86)}`, ':19000:0:99999:7:::'],
    nearMiss: 'daemon:*:19000:0:99999:7:::',
  },
  {
    name: 'password piped to a program',
    cues: ['echo '],
    regex:
      /\becho (?:-n )?(?:"([^"\n]{1,256})"|'([^'\n]{1,256})'|([^\s"'|]{1,256})) ?\| ?(?:sudo -[a-z]{0,3}S|[^\n|;&]{0,200}--password-stdin)/dg,
    accepts: isLiteral,
    sample: ['echo ', 'hunter2', ' | sudo -S ls'],
    nearMiss: 'echo "$PASSWORD" | docker login --password-stdin; echo text | sudo tee a',
  },
  flag(
    'long flag',
    ['pass', 'token', 'secret', 'key'],
    /(?<![\w-])--(?!no-|ask-)(?:[a-z]{1,16}-){0,3}(?:password|passwd|pass|passphrase|token|secret|api-?key|secret-key|access-key) {1,4}/,
    ['login --password ', 'hunter2!', ' --verbose'],
    'docker login --password-stdin --token --help',
  ),
  flag(
    'MySQL -p',
    ['mysql', 'mariadb'],
    /\b(?:mysql|mariadb)[\w-]{0,8} (?:[^\n|;&]{0,200}? )?-p/,
    ['mysql -u root -p', 'hunter2', ' shop'],
    'mysql -u root -p shop',
  ),
  flag(
    'short flag',
    ['sshpass', ' login ', 'mongo', 'redis-cli', 'zip '],
    /\b(?:(?:sshpass|(?:docker|podman|az|oc) login|mongo(?:sh|dump|restore)?) (?:[^\n|;&]{0,200}? )??-p|redis-cli (?:[^\n|;&]{0,200}? )??-a|(?:un)?zip (?:[^\n|;&]{0,200}? )??-P) {1,4}/,
    ['sshpass -p ', 'hunter2', ' ssh -p 2222 web1'],
    'ssh -p 2222 web1; docker run -p 80:80 nginx',
  ),
  flag(
    'curl -u',
    ['curl '],
    /\bcurl (?:[^\n|;]{0,300}? )?(?:-[a-zA-Z]{0,4}u ?|--(?:proxy-)?user[ =])["']?[^\s:"']{0,128}:/,
    ['curl -s -u admin:', 'hunter2', ' localhost'],
    'curl -u admin localhost:8080',
  ),
  flag(
    'openssl pass:',
    ['pass:'],
    / -pass(?:in|out|word)? pass:/,
    ['openssl rsa -passin pass:', 'hunter2'],
    '-passin env:PASS',
  ),
  flag(
    'netrc',
    ['password'],
    /\blogin[ \t]{1,8}\S{1,128}\s{1,16}password[ \t]{1,8}(?![a-z]{1,5}\s)/,
    ['machine example.com login ci password ', 'hunter2'],
    'the login and password are wrong',
  ),
  flag(
    'SQL',
    ['identified by', 'password'],
    /\b(?:IDENTIFIED BY|identified by|PASSWORD|with password) (?=')/,
    ["CREATE USER app WITH PASSWORD '", 'hunter2', "';"],
    'ALTER USER app PASSWORD NULL',
  ),
  flag(
    'variable set in fish or by a tool',
    ['set ', 'env '],
    /\b(?:set (?:-\w{1,4} ){1,3}|setenv |ENV |configure set )(?:[A-Z_]{0,40}(?:_KEY|TOKEN|PASSWORD|SECRET)|aws_secret_access_key) /,
    ['set -gx API_TOKEN ', filler(20)],
    'set -gx API_TOKEN $other',
  ),
];

export const PATTERNS: readonly SecretPattern[] = [...VENDOR_TOKENS, ...IN_CONTEXT];

export function findByPatterns(text: string, patterns = PATTERNS): Finding[] {
  const findings: Finding[] = [];
  const lowered = text.toLowerCase();
  for (const { regex, cues, accepts } of patterns) {
    if (cues && !cues.some((cue) => lowered.includes(cue))) continue;
    regex.lastIndex = 0;
    for (let match = regex.exec(text); match; match = regex.exec(text)) {
      const [start, end] = match.indices?.slice(1).find(Boolean) ?? [match.index, regex.lastIndex];
      const value = text.slice(start, end);
      if (accepts?.(value, match, text) ?? true) findings.push({ start, end, value });
      // A harmless value may hold a secret, as in `--set-key=db.password=...`. Long ones are skipped to stay linear.
      else if (start > match.index && value.length <= 256) regex.lastIndex = start;
    }
  }
  return findings;
}
