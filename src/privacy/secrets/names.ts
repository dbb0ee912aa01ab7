/**
 * How much a name says of its value. A `password` may be any text, a `token` is one word that is not a plain one,
 * and a `key` may be a map's or a cache's, so it has to look random.
 */
export type Secrecy = 'password' | 'token' | 'key';

/** Every name with a secrecy holds one of these. */
export const CUE =
  'pas[sw]|pw|ps[skw]|pin|pat|secret|token|key|auth|cred|salt|pepper|seed|sess|mnemonic|community|cookie|jwt|otp|bearer';
const HAS_CUE = new RegExp(CUE, 'i');
const LONGEST_NAME = 160;

const words = (list: string): string => `(?:${list.trim().split(/\s+/).join('|')})`;
const endsWith = (list: string): RegExp => new RegExp(`(?:^|_)${words(list)}$`);

/** Words after the telling one that change nothing, as in `DB_PW_PROD`. */
const QUALIFIER = new RegExp(
  `(?:_?\\d{1,2}|_${words(`prod production dev development test staging stage qa live local old new current previous root
    admin ro rw value val text plain plaintext clear raw hex b64 base64 enc encoded encrypted hash hashed confirm
    confirmation again base string str wo`)}){1,3}$`,
);

/** Names of something about a secret, or of another kind of key, token or pass. */
const HARMLESS = [
  endsWith(`files? path dir names? refs? url uri endpoint arn length len size type kind policy field enabled? authentication
    command cmd stdin format label prompt hint message msg error regex pattern param parameter header env var variable class
    encoder encryption algorithm method mode provider version count ttl age expiry expiration timeout user username host port
    (?<!secret_)ids? required reset source backend engine prefix namespace location at`),
  endsWith(
    `${words('public pub publishable site primary foreign sort partition cache hot bind host gpg routing object row idempotency')}_?keys?`,
  ),
  endsWith(
    `${words('proxy fastcgi uwsgi scgi grpc memcached first second single multi render low high band by ask')}_pass`,
  ),
  endsWith(
    `${words('existing pull tls use')}_secret ${words('next page continuation cancellation cancel window app_window')}_token`,
  ),
  /^(?:old_?pwd|no_?passwd|secrets|tokens|keys)$|^(?:is|has|use|no|ask|show|allow|enable|require|need|automount)_(?!pass$)/,
];

/** The first that matches decides. */
const SECRECIES: [RegExp, Secrecy][] = [
  [/^(?:pass|passwd|secret|pin)$/, 'token'],
  [/^(?:auth|pat|cookie)$/, 'key'],
  [/(?:pa?ss?w(?:o?r)?d|pass_?phrase|pass_?code|passwort|secret|pwd|psk|mnemonic)$/, 'password'],
  [
    endsWith(`${words('db root admin user bind store key require smtp mail ssh ftp sql mysql pg redis ldap wifi vnc proxy auth')}?(?:pass|pw)
      masterauth key_material (?:pre_?)?shared_?key (?:seed|recovery)_phrase secret_(?:access_)?key`),
    'password',
  ],
  [/token$|_bearer$/, 'token'],
  [
    endsWith(`${words('api access private priv secret master license licence encryption encrypt signing auth app client account admin service subscription wep hmac aes jwt unseal')}_?key
      api_?keys passwords (?:api|auth|access)_tokens (?:github|gh|gitlab|git|azure|ado|devops|docker)_pat auth pin creds? credentials? snmp_community r[ow]_?community (?:erlang|auth)_cookie`),
    'token',
  ],
  [/passw(?:or)?d|passphrase|secret|(?:^|_)(?:token|api_?key|pass|pw)_/, 'key'],
  [endsWith('keys? pat salt pepper seed jwt t?otp phpsessid jsessionid cookie key_data'), 'key'],
];

export function secrecyOf(name: string): Secrecy | undefined {
  if (name.length > LONGEST_NAME || !HAS_CUE.test(name)) return undefined;
  const spelled = name
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z]{2})/g, '$1$3_$2$4')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '_')
    .replace(/^_|_$/g, '');
  const stem = spelled.replace(QUALIFIER, '');
  if (HARMLESS.some((pattern) => pattern.test(stem))) return undefined;
  const secrecy = SECRECIES.find(([pattern]) => pattern.test(stem))?.[1];
  // In the environment, a key is a credential.
  return secrecy === 'key' && /^[A-Z\d_]*(?:_KEY|SALT)$|^[A-Z\d_]*(?:SECRET|PASSWORD)_\w+$/.test(name)
    ? 'token'
    : secrecy;
}
