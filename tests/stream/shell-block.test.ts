import { expect, test } from 'vitest';
import { soleShellBlock } from '../../src/stream/shell-block.js';

const block = (label, body) => `\`\`\`${label}\n${body}\n\`\`\`\n`;

test.each([
  [`Run:\n${block('bash', 'ls -la')}Done.`, 'ls -la'],
  [block('', 'du -sh .'), 'du -sh .'],
  [block('sh', '\n# count\nls |\n  wc -l\n'), '# count\nls |\n  wc -l'],
  ['1. Run:\n   ```zsh\n   cat <<E\n     a\n   E\n   ```', 'cat <<E\n  a\nE'],
  [block('bash', 'ls') + block('', 'total 0') + block('json', '{}'), 'ls'],
  [block('console', '$ cd /tmp\n$ ls \\\n  -l\na.txt'), 'cd /tmp\nls \\\n  -l'],
  [block('console', '$ for f in *; do\n> echo $f\n> done\na'), 'for f in *; do\necho $f\ndone'],
])('%j offers its command', (answer, command) => {
  expect(soleShellBlock(answer)).toBe(command);
});

test.each([
  'Use `ls`.',
  '```bash\nrm -rf /tmp/bu',
  block('bash', 'ls') + block('bash', 'pwd'),
  block('bash', '# nothing'),
  block('python', 'print(1)'),
  block('', 'error: no such file'),
  block('console', '$ ls \\\n> out.txt'),
])('%j offers none', (answer) => {
  expect(soleShellBlock(answer)).toBeUndefined();
});
