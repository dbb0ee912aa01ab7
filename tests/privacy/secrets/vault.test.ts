import { execFileSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { SECRET_ARGUMENTS } from '../../../src/privacy/secrets/commands.js';
import { PATTERNS } from '../../../src/privacy/secrets/patterns.js';
import { SecretVault } from '../../../src/privacy/secrets/vault.js';
import { missing, SHELLS } from '../../support/programs.js';

const masked = (text, vault = new SecretVault()) => vault.redact(text).text.replace(/REDACTED_\w{8}/g, '#');
const wrap = (text, width) => text.match(new RegExp(`.{1,${width}}`, 'g')).join('\n');
const sampleOf = (name) => PATTERNS.find((pattern) => pattern.name === name).sample[1];

const RULES = [
  ...PATTERNS,
  ...SECRET_ARGUMENTS.map(({ program, ...rule }) => ({ ...rule, name: program.source, regex: program })),
];

describe.each(RULES)('$name', ({ regex, sample: [before, secret, after = ''], nearMiss }) => {
  it('hides its sample and gives it back', () => {
    const vault = new SecretVault();
    const text = before + secret + after;
    expect(text.match(regex)).not.toBeNull();
    expect(masked(text, vault)).toBe(`${before}#${after}`);
    expect(vault.restore(vault.redact(text).text).text).toBe(text);
  });

  it('lets its near miss pass', () => {
    expect(masked(nearMiss)).toBe(nearMiss);
  });
});

describe('settings', () => {
  it.each([
    ['STRIPE_KEY=abcd1234', 'STRIPE_KEY=#'],
    ['PGPASSWORD=pw psql', 'PGPASSWORD=# psql'],
    ["MY_SECRET_VALUE='a b'; ls", "MY_SECRET_VALUE='#'; ls"],
    ['DB_PASSWORD=$ecr3t!&x', 'DB_PASSWORD=#'],
    ['db:\n  password: swordfish\n  port: 5432', 'db:\n  password: #\n  port: 5432'],
    ['{"apiKey":"abc\\"123","user":"al"}', '{"apiKey":"#","user":"al"}'],
    ['{\\"client_secret\\": \\"abc123\\"}', '{\\"client_secret\\": \\"#\\"}'],
    ['aws_secret_access_key = abc/DEF+123', 'aws_secret_access_key = #'],
    ['/cb?access_token=abc123&state=1', '/cb?access_token=#&state=1'],
    ['Server=db;Password=abc123;Port=1', 'Server=db;Password=#;Port=1'],
    ['-H "X-Api-Key: abc123def"', '-H "X-Api-Key: #"'],
    ['run --db-password=abc123', 'run --db-password=#'],
    ['//registry.example/:_authToken=abc123', '//registry.example/:_authToken=#'],
    ['API_TOKEN=abc123\nUSER2=al\nok', 'API_TOKEN=#\nUSER2=al\nok'],
    ['A_LONG_NAME_TOKEN=abc123XYZ\nHOME=/root\nalice@web1:~$', 'A_LONG_NAME_TOKEN=#\nHOME=/root\nalice@web1:~$'],
  ])('hides the value in %j', (text, expected) => {
    expect(masked(text)).toBe(expected);
  });

  it.each([
    '10.0.0.1 fe80::1 123e4567-e89b-12d3-a456-426614174000 commit 5d157df0c1b2a3948576d5e4f3a2b1c0d9e8f7a6',
    'TOKEN=${TOKEN} API_KEY="$(pass show api)" PASSWORD= SECRET_FILE=/run/secrets/db',
    'token: ${{ secrets.TOKEN }}',
    'const token = await readToken();\nconst apiKey = process.env.API_KEY;\npassword: string;',
    'SyntaxError: Unexpected token: punc',
    '[sudo] password for alice: \nPassword: \npasswd: password updated successfully',
    'PasswordAuthentication=no sort --key=2,2 key: value',
    'THE_DATABASE_PASSWORD=\nPORT=5432',
    "if (pem.startsWith('-----BEGIN " + "PRIVATE KEY-----')) return;",
  ])('lets %j pass', (text) => {
    expect(masked(text)).toBe(text);
  });
});

describe('private keys', () => {
  const pair = generateKeyPairSync('rsa', { modulusLength: 1024 });
  const pem = pair.privateKey.export({ type: 'pkcs8', format: 'pem' }).trim();
  const lines = pem.split('\n');

  it.each([
    ['whole', pem],
    ['cut by head', lines.slice(0, 5).join('\n')],
    ['cut by tail', lines.slice(-5).join('\n')],
    ['wrapped', wrap(pem, 40)],
    ['cut inside JSON', lines.slice(0, 5).join('\\n')],
  ])('hides one that is %s', (_, key) => {
    expect(masked(`$ cat key\n${key}\n$ ls`)).toBe('$ cat key\n#\n$ ls');
  });

  it('knows its lines afterwards, and lets the public key pass', () => {
    const vault = new SecretVault();
    vault.redact(pem);
    expect(masked(`7: ${lines[7]}`, vault)).toBe('7: #');
    const publicKey = pair.publicKey.export({ type: 'spki', format: 'pem' });
    expect(masked(publicKey)).toBe(publicKey);
  });
});

describe('wrapped lines', () => {
  it.each(['GitHub', 'Google API', 'AWS key id', 'OpenAI, Anthropic and their like', 'JSON Web Token'])(
    'hides a token of %s wherever the break falls',
    (name) => {
      for (let indent = 0; indent < 40; indent++) {
        const vault = new SecretVault();
        const { text } = vault.redact(wrap(`${'.'.repeat(indent)} ${sampleOf(name)} end`, 40));
        // One or two last characters can pass for a word of their own.
        expect(text.replaceAll('\n', '')).toMatch(/^\.* REDACTED_\w{8,10} end$/);
      }
    },
  );

  it("hides the user's own key at any width, under one placeholder", () => {
    const key = 'plainlowercasekeywithnoshape';
    const vault = new SecretVault([key]);
    const placeholder = vault.redact(key).text;
    for (let width = 1; width < key.length; width++) expect(vault.redact(wrap(key, width)).text).toBe(placeholder);
    expect(vault.redact('plainlowercase  \r\n  keywithnoshape').text).toBe(placeholder);
  });
});

describe('placeholders', () => {
  it('hides a value wherever it shows once it was seen, a stock password aside', () => {
    const vault = new SecretVault();
    expect(masked('hunter2 is in PASSWORD=hunter2', vault)).toBe('# is in PASSWORD=#');
    expect(vault.holdsSecret('echo hunter2')).toBe(true);
    expect(vault.holdsSecret(vault.redact('echo hunter2').text)).toBe(false);
    expect(masked('POSTGRES_PASSWORD=postgres postgres:16', vault)).toBe('POSTGRES_PASSWORD=# postgres:16');
  });

  it("leaves another process's placeholder, or a damaged one, unresolved", () => {
    const earlier = new SecretVault(['first-value']).redact('first-value').text;
    const vault = new SecretVault(['second-value']);
    const own = vault.redact('second-value').text;
    expect(vault.restore(`${earlier} ${own.toUpperCase()} ${own.slice(0, -1)}`)).toEqual({
      text: `${earlier} second-value ${own.slice(0, -1)}`,
      restored: [own.toUpperCase()],
      unresolved: [earlier, own.slice(0, -1)],
    });
  });

  it('gives the same text again, and changes nothing the second time', () => {
    const piece = fc.oneof(
      fc.constantFrom(...RULES.flatMap(({ sample, nearMiss }) => [sample.join(''), sample[1], nearMiss])),
      fc.constantFrom(' ', '\n', '"', 'PASSWORD=', 'Bearer '),
      fc.string(),
    );
    const property = fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
      const vault = new SecretVault();
      const { text } = vault.redact(pieces.join(''));
      expect(vault.redact(text)).toEqual({ text, count: 0 });
      expect(vault.redact(pieces.join('')).text).toBe(text);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe('restoring in a command', () => {
  const value = `a'b"c $(echo no) \`echo no\`; \\ * !! {x,y} \\'`;
  const vault = new SecretVault([value, 'inert-value']);
  const [hard, inert] = [vault.redact(value).text, vault.redact('inert-value').text];

  describe.each(SHELLS)('%s', (shell) => {
    it.skipIf(missing(shell))('keeps the value as text, bare and in either quote', () => {
      const { text } = vault.restoreInCommand(`printf '%s\\n' x${hard} "it's ${hard}" '"${hard}'`, shell);
      expect(execFileSync(shell, ['-c', text], { encoding: 'utf8' })).toBe(`x${value}\nit's ${value}\n"${value}\n`);
    });
  });

  it.each([
    `sh -c 'echo ${hard}'`,
    `echo ${hard} | bash`,
    `ssh web1 echo ${hard}`,
    `cat <<END\n${hard}\nEND`,
    `echo "$(echo ${hard})"`,
    `echo # ${hard}`,
    `echo $'${hard}'`,
    `echo $${inert}`,
  ])('refuses %j', (command) => {
    expect(vault.restoreInCommand(command, 'bash')).toMatchObject({ text: command, unquotable: [expect.any(String)] });
  });

  it('needs no quotes for an inert value, and knows none for a REPL', () => {
    expect(vault.restoreInCommand(`ssh web1 'echo ${inert}'`, 'bash').text).toBe("ssh web1 'echo inert-value'");
    expect(vault.restoreInCommand(`print("${hard}")`, 'python').unquotable).toEqual([hard]);
  });
});
