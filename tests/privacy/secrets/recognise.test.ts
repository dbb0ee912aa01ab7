import { createHash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { keptPart } from '../../../src/privacy/secrets/cutting.js';
import { SecretVault } from '../../../src/privacy/secrets/vault.js';

const masked = (text, vault = new SecretVault()) => vault.redact(text).text.replace(/REDACTED_\w{8}/g, '§');
const bytes = (length) => createHash('shake256', { outputLength: length }).update('made up').digest('base64');

/** Each `§` stands for a password. */
const PASSWORD_SHAPES = {
  'name and value apart': [
    'env:\n- name: DB_PASSWORD\n  value: §\n- name: DB_HOST\n  value: db',
    '  - value: "§"\n    name: DB_PW\n  - value: db\n    name: DB_HOST',
    "  - name: SMTP_PASS\n    # rotated\n    value: '§' # monthly\r\n",
    '   - name: DB_PASSWORD\n-    value: §\n+    value: §\n   - name: MODE\n     value: fast',
    '9:  - name: DB_PASSWORD\n10-    value: §',
    'k8s/app.yaml:9:  - name: DB_PASSWORD\nk8s/app.yaml-10-    value: §',
    '     9\t  - name: DB_PASSWORD\n    10\t    value: §',
    'env: [{name: DB_PASSWORD, value: "§"}, {name: MODE, value: fast}]',
    '[{"name":"DB_PASSWORD","value":"§"},{"name":"MODE","value":"fast"}]',
    '[{"ParameterValue": "§", "ParameterKey": "DBPassword"}]',
    '{\n  "db": {\n    "sensitive": true,\n    "type": "string",\n    "value": "§"\n  },\n  "ip": {\n    "sensitive": false,\n    "value": "a"\n  }\n}',
    '{"db_password":{"sensitive":false,"type":"string","value":"§"}}',
    '{"all":{"value":{"a":["§"]},"sensitive":true}}',
    '{"Parameter": {"Name": "/app/db", "Type": "SecureString", "Value": "§"}}',
    'variable "db_password" {\n  type    = string\n  default = "§"\n}',
    '[[env]]\nname = "DB_PASSWORD"\nvalue = "§"',
    '<add key="DbPassword" value="§" /><add key="Mode" value="fast" />',
    '<property value="§"\n  name="db.password"/>',
    '<property>\n  <name>db.password</name>\n  <value>§</value>\n</property>',
    '<entry key="password">§</entry>',
    '<dict><key>User</key><string>al</string><key>Password</key><string>§</string><key>Host</key><string>db</string></dict>',
    '<password><![CDATA[§]]></password>',
    '<server><password>\n  §\n</password></server>',
    'password: |\n  §\nport: 1',
    'password:\n  §\nport: 1',
    'user,password,host\nal,§,db\nbo,"§",db\n$ ls',
    ' id | password\n----+---------\n  1 | §\n(1 row)',
  ],
  'a Secret': [
    'apiVersion: v1\ndata:\n  dsn: §\nkind: Secret\n---\nkind: ConfigMap\ndata:\n  mode: fast',
    'kind: Secret\nstringData:\n  app.conf: |\n    §\n    §\ntype: Opaque',
    'items:\n- data:\n    a: §\n  kind: Secret\n- data:\n    a: fast\n  kind: ConfigMap',
    '{"data":{"a":"§","b":"§"},"kind":"Secret","metadata":{"name":"db"}}',
  ],
  'by position': [
    'db:5432:app:al:§\n*:*:*:al:§\n',
    '.pgpass:2:10.0.0.1:5432:app:al:§',
    'requirepass "§"',
    "define('DB_PASSWORD', '§');",
    "CREATE USER al IDENTIFIED WITH mysql_native_password BY '§';",
  ],
  'inside other syntax': [
    'url: ${DB_PASSWORD:-§} ${DB_PW-§} ${PSK:=§}',
    'postgres://${DB_USER:-al}:${DB_PW:-§}@db/app',
    'DB_PASSWORD: "${OTHER:-§}"',
    'DB_PASSWORD: "${DB_PASSWORD:-§}"',
    '{"X-Db-Password":["§","§"],"Accept":["all"]}',
    '"X-Db-Password": [\n  "§"\n],',
    'curl -s \\\n  -H "Accept: a" \\\n  -u "admin:§" \\\n  localhost',
    '  ~ password = "§" -> "§"',
    '  ~ password = (sensitive value) -> "§"',
    '      password: "§" => "§"',
    '~ env {\n    name  = "DB_PASSWORD"\n  ~ value = "§" -> "§"\n}',
    'command: ["redis-server", "--requirepass", "§"]',
    'args:\n  - --db-password\n  - "§"\n  - --fast',
    'os.environ.get("DB_PASSWORD", "§")',
    'process.env.DB_PASSWORD || "§"',
    '"Env": ["DB_PASSWORD=§", "MODE=fast"]',
    'ssh db "mysql -p\'§\' shop"',
  ],
  'unusual names': [
    'DB_PW=§',
    'psk="§"',
    '  psk: §',
    'wpa_passphrase=§',
    'dbPass = §',
    'password: §  # old',
    'DB_PASSWORD_PROD=§\nA=1',
  ],
};
const PASSWORDS = [
  'swordfish',
  'k9Xw2LqPz7',
  'aB3/xY9+Qz',
  '/x9Kq/2mZ',
  'Tr0ub(4dor',
  'pa(ss)w0rd!',
  'correct horse battery staple',
];

/** No spaces: these shapes end a value at one. */
const WORD_SHAPES = [
  'al:§@tcp(db:3306)/app',
  'postgres://al:§@db/app',
  'redis://:§@cache:6379',
  'requirepass §\nport 6379',
  'masterauth §',
  'rootpw §',
  'redis-cli config set requirepass §',
  'curl \\\n> -u admin:§ \\\n> localhost',
  'login --password § --verbose',
  'set -gx DB_PASSWORD §',
  'ENV DB_PASSWORD §',
  'PGPASSWORD=§ psql',
  'Server=db;Pwd=§;Port=1',
  'level=info password=§ user=al',
  'password: § -> §',
];

function expectHidden(shape, secret) {
  const vault = new SecretVault();
  // Each one differs, so that none is hidden only because another was.
  let count = 0;
  const text = shape.replaceAll('§', () => secret.slice(0, 2) + 'q'.repeat(count++) + secret.slice(2));
  expect.soft(masked(text, vault), masked(text)).toBe(shape);
  expect(vault.restore(vault.redact(text).text).text).toBe(text);
}

describe.each(Object.entries(PASSWORD_SHAPES))('%s', (_, shapes) => {
  it.each(shapes)('hides the password in %j, and gives it back', (shape) => {
    for (const password of PASSWORDS) expectHidden(shape, password);
  });

  it.each(shapes)('hides it in %j inside a JSON string', (shape) => {
    expectHidden(JSON.stringify({ out: `\n${shape}\n` }), 'k9Xw2LqPz7');
  });
});

it.each(WORD_SHAPES)('hides the password in %j', (shape) => {
  for (const password of PASSWORDS.filter((one) => !one.includes(' '))) expectHidden(shape, password);
});

it.each([
  '{"X-Api-Key":["§"]}',
  'map[Accept:[all] X-Api-Key:[§]]',
  '{"Authorization":["Bearer §"]}',
  'origin\thttps://§@git.example/app.git (fetch)',
  'https://§:x-oauth-basic@git.example/app.git',
  '- name: API_TOKEN\n  value: §',
  'proxy_set_header X-Api-Key §;',
  'api_keys:\n  - §\n  - §',
  'the password is §',
  'A temporary password is generated for root@localhost: §',
])('hides the token in %j', (shape) => {
  for (const token of ['k9Xw2LqPz7Rt4Bn8', '3f9a1c07be5d42a8b6e0']) expectHidden(shape, token);
});

it.each([
  ['deployToken: ', 'heron-over-weir'],
  ['DB_PW=', 'ab&c=d9'],
  ['DB_PASSWORD=', 'пароль'],
  ['DB_PASSWORD=', '/abc/def'],
  ['DB_PASSWORD=', 'db_password'],
  ['db.password=', 'Pass(word)'],
  ['password: ', 'my.blue.heron'],
  ['password = ', "it's a (nice) day"],
  ['passphrase: ', 'the owl is not what it seems'],
])('hides an unusual value after %s', (name, value) => {
  expect(masked(name + value)).toBe(`${name}§`);
});

describe('encoded', () => {
  it('hides base64 that holds a secret, and the data of a Secret whose kind was cut off', () => {
    expect(masked(`userData: ${btoa('export DB_PASSWORD=hunter2')}`)).toBe('userData: §');
    expect(masked(`apiVersion: v1\ndata:\n  dsn: ${btoa('swordfish')}\n`)).toBe('apiVersion: v1\ndata:\n  dsn: §\n');
  });

  it("knows a Secret's value once it is decoded", () => {
    expect(masked(`kind: Secret\ndata:\n  a: ${btoa('swordfish')}\n$ base64 -d\nswordfish`)).not.toContain('swordfish');
  });

  it("hides a key's lines that have lost both markers, and not a certificate's", () => {
    const body = bytes(160).replace(/.{64}/g, '$&\n');
    expect(masked(`$ sed -n 5,8p key\n${body}\n$ ls`)).toBe('$ sed -n 5,8p key\n§\n§\n§\n§\n$ ls');
    expect(masked(`-----BEGIN CERTIFICATE-----\n${body}`)).not.toContain('§');
  });
});

it.each([
  '- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db\n      key: password\n- name: MODE\n  value: fast',
  'secrets:\n  - db-password\nsecrets:\n  db-password:\n    file: db/password.txt',
  'kind: ConfigMap\napiVersion: v1\ndata:\n  mode: ZmFzdGVzdA==',
  'proxy_pass http://app;\nfastcgi_pass unix:/run/php.sock;\nPASS: test_login.sh',
  'password required pam_unix.so\npasswd:         files systemd',
  'Failed password for root from 10.0.0.1 port 22 ssh2',
  'password = getpass()\npassword = os.environ["PW"]\nself.password = password\npassword = read_password(path)',
  'password = input("Password: ") or ask("Again: ")',
  '    password: The password of the user.',
  '  --password PASSWORD   the password\n  --token   print it',
  'password: ${DB_PASSWORD:?unset}\nDB_PW=${OTHER:-}',
  'Expiring session 0x24ab63c01d003b, closed sessionid: 0x24ab63c01d003b',
  'user, password = user_and_password',
  'root:x:0:0:root:/root:/bin/bash',
  'password_min_length: 12\nmax_tokens: 4096\nsecretName: tls-2024',
])('lets %j pass', (text) => {
  expect(masked(text)).toBe(text);
});

it('hides a password that is also a name only where it is the password', () => {
  const compose = 'image: shop/web-shop:2\nenvironment:\n  DB_USER: web-shop\n  DB_PASSWORD: ';
  expect(masked(`${compose}web-shop`)).toBe(`${compose}§`);
});

describe('cuts', () => {
  const manifest = 'env:\n- name: DB_PASSWORD\n  value: admin\n- name: PIN_PASSWORD\n  value: x7\n';

  it('hides even a common value in a line that was parted from its name, and only there', () => {
    const vault = new SecretVault();
    vault.learn(manifest);
    expect(masked('3: value: admin\n5: value: x7\nadmin x7', vault)).toBe('3: value: §\n5: value: §\nadmin x7');
  });

  it('learns only what may show', () => {
    const vault = new SecretVault();
    vault.learn('A_TOKEN=first-1a\nB_TOKEN=other-2b', 'first-1a');
    expect(masked('first-1a other-2b', vault)).toBe('§ other-2b');
  });

  it('drops a secret along with the text that gave it away', () => {
    const [before, kept] = manifest.split(/(?= {2}value: admin)/);
    expect(keptPart(before, kept, '')).toBe(kept.replace('admin', '[... secret cut ...]'));
  });
});
