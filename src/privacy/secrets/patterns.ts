import { textInBase64 } from './base64.js';
import type { SecretMatch } from './finding.js';
import { secrecyOf } from './names.js';
import { fitsSecrecy, isLiteral, isWordy, looksRandom } from './values.js';

export interface SecretPattern {
  name: string;
  /**
   * The secret is the first group that took part, or else the whole match. To stay linear, a repeat is bounded,
   * or follows a boundary that its own characters cannot make, or is the last thing that must match.
   */
  regex: RegExp;
  /** In lower case. Every match holds one of these, so most texts are spared the time to compile the pattern. */
  cues?: string[];
  /** Every match holds a match of this, which is far quicker to look for. */
  shape?: RegExp;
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

/** The `\n` of escaped text, the `%3D` of a URL and a colour code end in a letter, and still separate words. */
const WORD_START = String.raw`(?<=^|[^A-Za-z0-9]|\\[nrt]|%[0-9A-F]{2}|\[[\d;]{1,12}m)`;
const isRandom = (value: string): boolean => /[0-9]/.test(value) && /[A-Z]/.test(value);

function token(name: string, shape: RegExp, sample: string, nearMiss: string): SecretPattern {
  return {
    name,
    shape,
    regex: new RegExp(WORD_START + shape.source, 'dg'),
    sample: ['found ', sample, ' here'],
    nearMiss,
  };
}

export const VENDOR_TOKENS: SecretPattern[] = [
  token('GitHub', /gh[pousr]_[A-Za-z0-9]{36,}/, `ghp_${filler(36)}`, 'ghp_example'),
  token('GitHub, fine-grained', /github_pat_\w{40,}/, `github_pat_${filler(82)}`, 'github_pat_name'),
  token(
    'GitLab',
    /(?:gl(?:pat|rtr?|dt|ptt|cbt|oas|ft|imt|agent|ffct|wt|soat)-|GR1348941)[\w-]{20,}(?:\.\w{2}\.\w{9})?/,
    `glpat-${filler(20)}`,
    'glpat-short',
  ),
  token('AWS key id', /(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b/, `AKIA${filler(16).toUpperCase()}`, 'ASIA-PACIFIC'),
  token('Google API', /AIza[\w-]{35,}/, `AIza${filler(35)}`, 'AIzawa'),
  token('Google OAuth', /(?:ya29\.|GOCSPX-|AQ\.Ab|1\/\/0)[\w.-]{24,}/, `ya29.${filler(60)}`, 'ya29.txt'),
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
  token('Twilio and Mailgun', /(?:SK|key-)[0-9a-fA-F]{32}\b/, `SK${hex(32)}`, `cache-key-${hex(40)}`),
  token('DigitalOcean', /do[por]_v1_[0-9a-f]{64}/, `dop_v1_${hex(64)}`, 'dop_v1_name'),
  token('Docker Hub', /dckr_[po]at_[\w-]{24,}/, `dckr_pat_${filler(27)}`, 'dckr_pat_name'),
  token('Shopify', /shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32}/, `shpat_${hex(32)}`, 'shpat_name'),
  token('Vault', /hv[sbr]\.[\w-]{24,}/, `hvs.${filler(24)}`, 'hvs.config'),
  token('Grafana', /(?:gl(?:sa|c)_|eyJrIjoi)[\w+/=]{32,}/, `glsa_${filler(32)}_${hex(8)}`, 'glsa_check'),
  token('Atlassian', /ATATT3[\w=-]{40,}/, `ATATT3${filler(180)}`, 'ATATT3'),
  token('Databricks', /dapi[0-9a-f]{32}/, `dapi${hex(32)}`, 'dapibus'),
  token('Linear, Notion and Supabase', /(?:lin_api|ntn|sbp)_[A-Za-z0-9]{40,}/, `lin_api_${filler(40)}`, 'sbp_url'),
  token('Tailscale', /tskey-[a-z]{3,8}-[A-Za-z0-9-]{24,}/, `tskey-auth-${filler(40)}`, 'tskey-auth-xxxx'),
  token('age', /AGE-SECRET-KEY-1[A-Z0-9]{58}/, `AGE-SECRET-KEY-1${filler(58).toUpperCase()}`, `age1${hex(58)}`),
  token('1Password', /ops_eyJ[\w+/=-]{40,}/, `ops_eyJ${filler(80)}`, 'ops_eyJ'),
  token('Doppler', /dp\.(?:pt|st|sa|ct)\.(?:[\w-]{1,40}\.)?[A-Za-z0-9]{40,}/, `dp.pt.${filler(43)}`, 'dp.pt.name'),
  token('Terraform Cloud', /atlasv1\.[\w=-]{40,}/, `atlasv1.${filler(67)}`, 'app.atlasv1.io'),
  token(
    'Postman, New Relic and Pulumi',
    /(?:PMAK|NRAK|pul)-[A-Za-z0-9]{24,}(?:-[0-9a-f]{34})?/,
    `pul-${hex(40)}`,
    'pul-request',
  ),
  token('Docker Swarm', /SWM(?:TKN|KEY)-1-[\w+/-]{40,}/, `SWMTKN-1-${filler(50)}-${filler(25)}`, 'SWMTKN-1-xxx'),
  token('Amazon Bedrock', /(?:ABSK|bedrock-api-key-)[A-Za-z0-9+/=]{32,}/, `ABSK${filler(120)}`, 'bedrock-api-key-name'),
  token('Heroku, Brevo and Clojars', /(?:HRKU-|xkeysib-|CLOJARS_)[\w-]{36,}/, `HRKU-${filler(60)}`, 'CLOJARS_PASSWORD'),
  token('Bitbucket and JFrog', /(?:BBDC-|ATBB|AKCp|cmVmdGtuOj)[A-Za-z0-9+/]{28,}/, `ATBB${filler(32)}`, 'BBDC-1234'),
  token(
    'Dynatrace',
    /dt0[a-z]\d\d\.[A-Z0-9]{24}\.[A-Z0-9]{40,}/,
    `dt0c01.${filler(24).toUpperCase()}.${filler(64).toUpperCase()}`,
    'dt0c01.name',
  ),
  token(
    'Discord bot',
    /[MNO][A-Za-z\d]{23,27}\.[\w-]{6}\.[\w-]{27,}/,
    `M${filler(25)}.${filler(6)}.${filler(38)}`,
    'Main.method.name',
  ),
  token('Azure AD', /[\w~.]{3}\dQ~[\w~.-]{31,34}/, `abc8Q~${filler(34)}`, 'abc8Q~1'),
  token(
    'Square and Facebook',
    /(?:sq0(?:atp|csp)-[\w-]{22,}|EAA[A-Z][A-Za-z0-9]{80,}(?![\w+/=]))/,
    `sq0atp-${filler(22)}`,
    'sq0atp-name',
  ),
  {
    ...token(
      'Figma, Vercel, Sentry and their like',
      /(?:figd|vc[pik]|sntry[su]|pscale_(?:tkn|pw|oauth)|cf(?:at|ut|k)|tgp_v1|sbp_v0|lin_oauth|nfp|squ|sqp|sb_secret|fo1|ph[xsra])_[\w+/=-]{24,}/,
      `figd_${filler(40)}`,
      'phx_number_between_one_and_many',
    ),
    accepts: looksRandom,
  },
  token('Telegram', /(?:bot)?(\d{8,10}:AA[\w-]{33,})/, `${'12'.repeat(5)}:AA${filler(33)}`, '1212121212:AAPL'),
];

const VALUE = String.raw`(?:"([^"\n]{1,4096})"|'([^'\n]{1,4096})'|([^\s"']{1,4096}))`;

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
    cues: ['hook'],
    regex:
      /(?:hooks\.slack\.com\/(?:services|workflows)|discord(?:app)?\.com\/api\/webhooks|hooks\.zapier\.com\/hooks\/catch|\.office\.com\/webhook(?:b2)?)\/([\w/@-]{12,})/dg,
    sample: ['https://hooks.slack.com/services/', `T0001/B0001/${filler(24)}`],
    nearMiss: 'https://hooks.slack.com/services/',
  },
  {
    name: 'Authorization header',
    cues: ['authorization'],
    regex:
      /authorization["']?\]?[ \t]{0,4}(?:=>|[:=,]|(?<= )(?="))[ \t]{0,4}(?:\[\s{0,32})?["']?(?:[a-z-]{3,12} {1,4})?([\w.~+/=:-]{6,})/dgi,
    accepts: (value, [whole]) =>
      (!isWordy(value) && !/^[a-z_]+=[^=]/.test(value)) ||
      (/(?:basic|bearer|token) /i.test(whole) && !/^(?:[A-Z]?[a-z]+[.:]?|[A-Z_]+)$/.test(value)),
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
    cues: ['cookie'],
    regex: /\bcookie["']?: ?\[?["']?([\w.-]{1,64}=[^\s"']{8,4096}(?: [\w.-]{1,64}=[^\s"']{1,4096}){0,32})/dgi,
    sample: ['> Cookie: ', `sid=${filler(24)}; theme=dark`],
    nearMiss: 'Cookie: not set',
  },
  {
    name: 'password in a URL',
    cues: ['://'],
    regex:
      /:\/\/(?:\$\{[^\s}]{1,128}\}|[^\s:/"'{]{0,128}|\{\{[^}\n]{1,128}\}\}):(?!\d{1,5}(?:[/?,]|\\n))((?:[^\s":]|:(?!\/\/)){1,256}?)@(?=[\w[$/{])(?![^\s@"?#,]{0,64}@\w)/dg,
    accepts: (value) => isLiteral(value) && !/^x-oauth-basic$|\/$/.test(value),
    sample: ['postgres://app:', 'p@ss/w(0rd', '@db:5432/app'],
    nearMiss: 'http://localhost:8080/@scope/name and https://app:${PASSWORD}@db',
  },
  {
    name: "token as a URL's user",
    cues: ['://'],
    regex: /(?<!ssh):\/\/([\w.~%+=-]{8,512})(?::(?:x-oauth-basic|x|api_token)?)?@[\w[]/dgi,
    accepts: (value) =>
      looksRandom(value) ||
      (value.length >= 16 && /^[A-Za-z]*\d\w*$|^[A-Z]+$|^[a-z\d_]+$|^[a-z\d_-]{24,}$/.test(value)),
    sample: ['https://', hex(40), '@git.example/app.git'],
    nearMiss: 'ssh://deployment-user2@git.example/app.git',
  },
  {
    name: 'password in an address with no scheme',
    cues: ['@'],
    regex:
      /(?<![^\s"'`=(])[\w.-]{1,64}:(?!\/\/)([^\s"']{1,256})@(?:(?:tcp[46]?|unix|cloudsql)\(|\(?[\w.-]{1,128}:\d{2,5}(?![\w.])|\/\w|(?<=[\d!#%+][^@]{0,32}@)[a-z][\w.-]{0,128}\/\w)/dg,
    accepts: (value, [whole]) => isLiteral(value) && !/^(?:mailto|sips?|jdbc):|:\/\/|@sha\d+:/.test(whole),
    sample: ['DSN=app:', 'p/w(1', '@tcp(db:3306)/app'],
    nearMiss: 'app@tcp(db:3306)/app nginx:1.2@sha256:12 npm:left-pad@1.3.0',
  },
  {
    name: "password in Oracle's address",
    cues: ['jdbc:oracle'],
    regex: /jdbc:oracle:\w{1,8}:\w{1,64}\/([^\s@]{1,256})@/dg,
    accepts: isLiteral,
    sample: ['jdbc:oracle:thin:app/', 'hunter2', '@db:1521/x'],
    nearMiss: 'jdbc:oracle:thin:@db:1521/x',
  },
  {
    name: 'line of a .pgpass',
    shape: /:(?:\d{4,5}|\*):[A-Za-z_*]/,
    regex:
      /(?<![^\s"':+-])(?:[A-Za-z/*][\w./*-]{0,128}|\d{1,3}(?:\.\d{1,3}){3}):(?:\d{4,5}|\*):(?:[A-Za-z_][\w.-]{0,63}|\*):(?:[A-Za-z_][\w.@-]{0,63}|\*):([^\s"'](?:[^\r\n]{0,255}?[^\s])??)(?=\\n|["'](?:[ ,}]|$)|[ \t]{0,8}$)/dgm,
    accepts: (value, [whole]) =>
      isLiteral(value) && !/^(?:[\da-f]{1,4}:){4}|^\S*\.(?:[jt]s|py|c|go|rs|java|log|txt):/i.test(whole),
    sample: ['db.example:5432:*:app:', String.raw`a\:b c`, '\n'],
    nearMiss: 'daemon:*:19000:0:99999:7::: fe80:1234:ab:cd:ef:1 main.c:1234:5: error: no',
  },
  {
    name: 'signature in a URL',
    cues: ['sig=', 'signature='],
    regex: /[?&;](?:sig|[\w-]{0,8}signature)=([\w%+/=-]{20,})/dgi,
    sample: ['https://files.example/a?sv=1&sig=', filler(44), '&sp=r'],
    nearMiss: 'https://files.example/a?sig=none',
  },
  {
    name: 'name and value as two settings',
    cues: ['value'],
    regex: new RegExp(
      String.raw`(?:name|key)[= ]["']?(?:[\w./-]{1,128})["']?(?:, ?| {1,4})[\w.[\]-]{0,40}value[= ]${VALUE}`,
      'dgi',
    ),
    accepts(value, [whole]) {
      const secrecy = secrecyOf(/[= ]["']?([\w./-]+)/.exec(whole)?.[1] ?? '');
      return secrecy !== undefined && fitsSecrecy(value, secrecy);
    },
    sample: ['ParameterKey=DBPassword,ParameterValue=', 'hunter2', ' ParameterKey=Size'],
    nearMiss: 'ParameterKey=Size,ParameterValue=large',
  },
  {
    name: 'user and password of any program',
    cues: ['-u ', '--user'],
    regex: /(?<![\w-])(?:-u|--user)[ =]["']?[\w.@-]{1,64}:([^\s"']{4,256})/dg,
    // The other meaning is a user and a group.
    accepts: (value, [whole]) =>
      isLiteral(value) &&
      !/[ ="'](?:\d+:|([\w.-]+):\1$)|:(?:\d{1,5}|\/.*|root|staff|users|wheel|nogroup|docker|www-data|\w*group)$/.test(
        whole,
      ),
    sample: ['  -u admin:', 'hunter2', ' \\'],
    nearMiss: 'docker run -u 1000:1000 --user www-data:www-data',
  },
  {
    name: 'user and password in base64',
    cues: ['auth', 'basic '],
    regex: /(?:auth["']?[ \t]{0,4}[:=][ \t]{0,4}["']?|basic )([A-Za-z0-9+/]{6,4096}={0,2})/dgi,
    accepts: (value) => /^[\w.@$-]*:./.test(textInBase64(value) ?? ''),
    sample: ['{"auth": "', btoa('al:pw1'), '"}'],
    nearMiss: 'auth: disabled, basic settings',
  },
  {
    name: 'user and password as a pair',
    cues: ['auth', 'credential', 'login('],
    regex:
      /(?:auth ?= ?|(?:BasicAuth|DigestAuth|Credentials?|\.login))\(["'][^"'\n]{1,128}["'], ?["']([^"'\n]{1,256})["']\)/dg,
    accepts: isLiteral,
    sample: ['get(url, auth=("al", "', 'hunter2', '"))'],
    nearMiss: 'get(url, auth=("al", password))',
  },
  {
    name: 'password hash',
    cues: ['$', 'sha'],
    regex:
      /(?<![\w$])\$\$?(?:[156y]|2[abxy]|apr1|gy|argon2(?:id?|d)|scrypt|pbkdf2[\w-]{0,8})\$[\w$./=,+]{20,}|\{S?SHA\d{0,3}\}[\w+/=]{20,}|(?:SCRAM-SHA-256|pbkdf2_sha256)\$[\w$:+/=]{40,}/dg,
    sample: ['root:', `$6$${filler(16)}$${filler(86)}`, ':19000:0:99999:7:::'],
    nearMiss: 'daemon:*:19000:0:99999:7:::',
  },
  {
    name: 'password piped to a program',
    cues: ['echo '],
    regex:
      /\becho (?:-n )?(?:"([^"\n]{1,256})"|'([^'\n]{1,256})'|([^\s"'|]{1,256})) ?\| ?(?:sudo -[a-z]{0,3}S|(?:sudo )?(?:chpasswd|passwd --stdin)|[^\n|;&]{0,200}--password-stdin)/dg,
    accepts: isLiteral,
    sample: ['echo ', 'hunter2', ' | sudo -S ls'],
    nearMiss: 'echo "$PASSWORD" | docker login --password-stdin; echo text | sudo tee a',
  },
  {
    name: 'private part of a JSON Web Key',
    cues: ['"kty"'],
    regex: /"(?:[dpqk]|d[pq]|qi)": ?"([\w-]{22,})"/dg,
    sample: ['{"kty":"EC","d":"', filler(43), '"}'],
    nearMiss: `{"kty":"EC","x":"${filler(43)}"}`,
  },
  {
    name: 'netrc',
    cues: ['password'],
    regex: new RegExp(String.raw`\blogin[ \t]{1,8}\S{1,128}\s{1,16}password[ \t]{1,8}(?![a-z]{1,5}\s)${VALUE}`, 'dg'),
    accepts: isLiteral,
    sample: ['machine example.com login ci password ', 'swordfish'],
    nearMiss: 'the login and password are wrong',
  },
  {
    name: 'SQL',
    cues: ['identified ', 'password'],
    regex:
      /\b(?:identified (?:with \w{1,32} )?by |(?:with|encrypted|login|(?:user|role) \S{1,64}) password |password\()'([^'\n]{1,256})'/dgi,
    accepts: isLiteral,
    sample: ["CREATE USER app WITH PASSWORD '", 'swordfish', "';"],
    nearMiss: 'ALTER USER app PASSWORD NULL',
  },
  {
    name: 'network device or VPN',
    cues: ['secret ', 'password ', 'community ', 'key ', ': psk '],
    regex:
      /(?:(?<=^ {0,8}(?:enable|username \S{1,64}(?: privilege \d{1,2})?) )(?:secret|password)(?: \d)?|snmp-server community|(?:isakmp|-server) key(?: \d)?|: PSK|\br[ow]community6?) "?([^\s"]{1,256})/dgm,
    accepts: isLiteral,
    sample: ['username al privilege 15 secret 0 ', 'swordfish'],
    nearMiss: 'we enable secret scanning',
  },
  {
    name: "Redis's password",
    cues: ['auth', 'requirepass'],
    regex:
      /(?:\bsentinel auth-pass \S{1,64} |(?:^|\d> )(?:AUTH|(?<=> )auth) (?:\w{1,32} )?(?!PLAIN|LOGIN|TLS)|(?:requirepass|masterauth)"\r?\n {0,4}\d{1,4}\) )"?([^\s"]{4,256})(?="?\r?$)/dgm,
    accepts: isLiteral,
    sample: ['127.0.0.1:6379> AUTH ', 'swordfish'],
    nearMiss: 'AUTH failed: no such user',
  },
  {
    name: "user of Redis's access list",
    cues: [' on '],
    regex: /\b(?:user|SETUSER|setuser) \S{1,64} on (?:[~&+-]\S{0,64} ){0,8}>(\S{1,256})/dg,
    accepts: isLiteral,
    sample: ['user app on >', 'swordfish', ' ~* +@all'],
    nearMiss: 'user default on nopass ~* +@all',
  },
];

export const PATTERNS: readonly SecretPattern[] = [...VENDOR_TOKENS, ...IN_CONTEXT];

export function findByPatterns(text: string, patterns = PATTERNS): SecretMatch[] {
  const findings: SecretMatch[] = [];
  const lowered = text.toLowerCase();
  for (const { regex, cues, shape, accepts } of patterns) {
    if ((cues && !cues.some((cue) => lowered.includes(cue))) || (shape && !shape.test(text))) continue;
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
