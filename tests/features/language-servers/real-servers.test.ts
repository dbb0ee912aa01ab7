import { describe, expect, test } from 'vitest';
import { missing } from '../../support/programs.js';
import { inProject } from './support.js';

/** As saved on Windows. */
const saved = (...lines) => `\ufeff${lines.join('\r\n')}\r\n`;

// In each, two types have a `total`, a comment names it, and wide characters stand before its one use.
const PROJECTS = [
  {
    language: 'TypeScript',
    cart: 'my lib/cart é.ts',
    main: 'main.ts',
    files: {
      'tsconfig.json': '{"compilerOptions": {"strict": true, "types": [], "lib": ["es5"]}}',
      'my lib/cart é.ts': saved(
        'export class Cart {',
        '  total(): number {',
        '    return 1;',
        '  }',
        '}',
        'export class Bill {',
        '  total(): number {',
        '    return 2;',
        '  }',
        '}',
        'export const old: number = "wrong";',
      ),
      'main.ts': saved(
        "import { Cart } from './my lib/cart é';",
        '// the total',
        "['😀😀😀😀😀😀é', new Cart().total()];",
      ),
    },
    lines: { cart: 2, bill: 7, use: 3 },
    slip: ['    return 1;', '    // moved\n    return nothing;', /^my lib\/cart é\.ts:4: Cannot find name 'nothing'/],
    signature: ['Cart {\n  total()', 'Cart {\n  total(tax: number)', /^main\.ts:3: Expected 1 arguments/],
    more: ['more.ts', "import { Cart } from './my lib/cart é';\nnew Cart().total();\n", 2],
    library: ['main.ts', '// the total', 'parseFloat("1");', 'parseFloat', /lib\.es5\.d\.ts:\d+$/],
  },
  {
    language: 'Python',
    cart: 'cart.py',
    main: 'my main é.py',
    files: {
      'cart.py': saved(
        'class Cart:',
        '    def total(self):',
        '        return 1',
        'class Bill:',
        '    def total(self):',
        '        return 2',
        'old: int = "wrong"',
      ),
      'my main é.py': saved('from cart import Cart', '# the total', 'print("😀😀😀😀😀😀é", Cart().total())'),
    },
    lines: { cart: 2, bill: 5, use: 3 },
    slip: ['        return 1', '        # moved\n        return nothing', /^cart\.py:4: "nothing" is not defined/],
    signature: ['Cart:\n    def total(self', 'Cart:\n    def total(self, tax', /^my main é\.py:3: Argument missing/],
    more: ['more.py', 'from cart import Cart\nCart().total()\n', 2],
    library: ['my main é.py', '# the total', 'divmod(1, 2)', 'divmod', /builtins\.pyi:\d+$/],
  },
  {
    language: 'Go',
    needs: ['go', 'gopls'],
    cart: 'my cart é.go',
    main: 'main.go',
    files: {
      'go.mod': 'module shop\n\ngo 1.21\n',
      'my cart é.go': saved(
        'package shop',
        'type Cart struct{}',
        'func (c *Cart) total() int {',
        '\treturn 1',
        '}',
        'type Bill struct{}',
        'func (b Bill) total() int {',
        '\treturn 2',
        '}',
        'var old int = "wrong"',
      ),
      'main.go': saved('package shop', '// the total', 'var A, B = "😀😀😀😀😀😀é", new(Cart).total()'),
    },
    lines: { cart: 3, bill: 7, use: 3 },
    slip: ['\treturn 1', '\t// moved\n\treturn nothing', /^my cart é\.go:5: undefined: nothing/],
    signature: ['Cart) total()', 'Cart) total(tax int)', /^main\.go:3: not enough arguments/],
    more: ['more.go', 'package shop\nvar C = new(Cart).total()\n', 2],
  },
];

describe.each(PROJECTS)('$language', ({ needs = [], files, cart, main, lines, slip, signature, more, library }) => {
  test.skipIf(missing(...needs))('names and new errors come from its server, which follows every change', async () => {
    const { find, edit, call, slash, notices } = await inProject(files);
    const places = async (name) => (await find(name)).split('\n').map((line) => line.replace(/(:\d+): .*/, '$1'));
    const ofCart = [`Defined at ${cart}:${lines.cart}`, 'Used on 1 line:', `${main}:${lines.use}`];
    const ofBill = [`Defined at ${cart}:${lines.bill}`, 'No use of it was found.'];
    expect(await places('total')).toEqual([...ofCart, ...ofBill]);
    expect(await places('Cart.total()')).toEqual(ofCart);
    expect(await places('Bill.total')).toEqual(ofBill);

    for (const [from, to, error] of [slip, signature]) {
      const output = (await edit(cart, from, to)).split('\n');
      expect(output).toEqual([`Edited ${cart}.`, 'The edit brought new errors:', expect.stringMatching(error)]);
      expect(notices().at(-1)).toBe(`The edit brought a new error:\n${output[2]}`);
      await slash('/undo');
      expect(await places('Cart.total')).toEqual(ofCart);
    }
    expect(await edit(cart, 'return 2', 'return 3')).toBe(`Edited ${cart}.`);

    const [name, text, line] = more;
    await call('run_command', { command: `cat > ${name} <<'END'\n${text}END` });
    expect(await places('Cart.total')).toEqual(expect.arrayContaining(['Used on 2 lines:', `${name}:${line}`]));
    await call('run_command', { command: `sed -i.bak 's/.total()//' ${name}` });
    expect(await places('Cart.total')).toEqual(ofCart);
    await call('run_command', { command: `rm ${name}` });
    expect(await places('Cart.total')).toEqual(ofCart);

    if (library) {
      await edit(...library.slice(0, 3));
      expect((await find(library[3])).split('\n')[0]).toMatch(library[4]);
    }
    expect(notices().filter((notice) => /language server|slow/.test(notice))).toEqual([]);
  });
});

test.each([
  ['a.ts', 'export const a = 1;\n', 'b.ts', 'export const b = 1;\n', "import { b } from './b';\nexport const a = b;\n"],
  ['a.py', 'a = 1\n', 'b.py', 'b = 1\n', 'from b import b\na = b\n'],
])('a module that a command has just made can be imported in %s', async (path, text, other, otherText, importing) => {
  const { call } = await inProject({ [path]: text });
  expect(await call('write_file', { path, content: importing })).toMatch(/new errors:\n.*\bb\b/);
  await call('write_file', { path, content: text });
  await call('run_command', { command: `printf %s '${otherText}' > ${other}` });
  expect(await call('write_file', { path, content: importing })).toBe(`Edited ${path}.`);
  await call('write_file', { path, content: text });
  await call('run_command', { command: `echo 'c = 1' > ${other}` });
  expect(await call('write_file', { path, content: importing })).toMatch(/new errors:\n.*\bb\b/);
});

test('in JavaScript with no project file, every use is counted, and a doubtful one is told apart', async () => {
  const { find } = await inProject({
    'a.js': 'export function total() {}\n',
    'b.js': `import { total } from './a.js';\n${'total();\n'.repeat(70)}`,
    'c.js': "export const pay = (cart) => cart.total('total');\n// cart.total()\n",
    'd.vue': '<p>{{ total }}</p>\n',
    'e.ts': 'declare const env: { [key: string]: string };\nenv.PORT;\n',
  });
  const lines = (await find('total')).split('\n');
  expect(lines.slice(0, 2)).toEqual(['Defined at a.js:1: export function total() {}', 'Used on 71 lines:']);
  expect(lines.slice(-3)).toEqual([
    'Perhaps used on 2 lines, where the server cannot tell:',
    "c.js:1: export const pay = (cart) => cart.total('total');",
    'd.vue:1: <p>{{ total }}</p>',
  ]);
  expect(await find('PORT')).toMatch(/^\[Found as text/);
});

test.skipIf(missing('go', 'gopls'))(
  'gopls stays on after it has refused a built-in, and a file of another build',
  async () => {
    const { find, edit, notices } = await inProject({
      'go.mod': 'module shop\n\ngo 1.21\n',
      'a.go': 'package shop\nvar A = len("a")\nfunc Pay() {}\n',
      'b.go': '//go:build integration\n\npackage shop\nfunc try() { Pay() }\n',
    });
    expect(await find('len')).toMatch(/\nUsed on 1 line:\na\.go:2/);
    expect(await find('Pay')).toMatch(/\nNo sure use.*\nPerhaps used on 1 line.*\nb\.go:4/);
    expect(await edit('b.go', 'try', 'again')).toBe('Edited b.go.');
    expect(notices()).toEqual([]);
    expect(await edit('a.go', '"a"', 'nothing')).toContain('undefined: nothing');
  },
);
