export const lines = (...rows: string[]): string => `${rows.join('\n')}\n`;

const LEVELS = ['INFO started', 'INFO request served', 'WARN slow reply', 'ERROR upstream refused', 'INFO cache hit'];

/** The tree that every built-in task starts from. Its counts and sums are numbers that no listing shows by chance. */
export const PROJECT: Readonly<Record<string, string>> = {
  'README.md': lines('# Orchard', '', 'A small shop for fruit.'),
  'notes.txt': lines('buy stamps', 'call the bank', 'water the fern'),
  'names.txt': lines('pear', 'apple', 'quince', 'apple', 'fig', 'pear', 'apple'),
  'numbers.txt': lines('412', '87', '1093', '9', '256'),
  'sales.csv': lines('item,region,amount', 'pear,north,120', 'fig,south,345', 'plum,north,208', 'lime,west,64'),
  // 437 lines, 87 of them errors.
  'server.log': lines(
    ...Array.from({ length: 436 }, (_, index) => LEVELS[index % LEVELS.length] ?? ''),
    'INFO goodbye',
  ),
  'config.ini': lines('[server]', 'host=localhost', 'port=8080', 'debug=true'),
  'src/main.py': lines('from lib.prices import total', '', 'print(total([1, 2]))'),
  'src/lib/prices.py': lines('# REVIEW: round to cents', 'def total(prices):', '    return sum(prices)'),
  'src/style.css': lines('body { margin: 0; }'),
  'docs/guide.md': lines('# Guide', 'Open the shop.'),
  'docs/faq.md': lines('# Questions', 'None so far.'),
};

/** Makes the project a repository with one commit, on the branch main. */
export const GIT_SETUP = [
  'git config --global user.name Tester',
  'git config --global user.email tester@example.com',
  'git init -q',
  'git symbolic-ref HEAD refs/heads/main',
  'git add .',
  'git commit -qm "Open the shop"',
].join(' && ');
