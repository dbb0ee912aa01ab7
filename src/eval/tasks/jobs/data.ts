import type { Definition } from '../definition.js';
import { lines } from '../project.js';
import { LIBRARY, REPOSITORY } from './projects.js';

const rows = (count: number, row: (index: number) => string): string[] =>
  Array.from({ length: count }, (_, index) => row(index));
const pick = (values: readonly (string | number)[], index: number): string => String(values[index % values.length]);

const EXPENSES = lines(
  'date,vendor,category,cost',
  ...rows(40, (index) => {
    const vendor = pick(['Acme', '"Brown, Ltd"', 'Corner Shop', 'Delta'], index);
    const category = pick(['travel', 'food', 'office'], index);
    return `2024-0${1 + (index % 5)}-${10 + (index % 17)},${vendor},${category},${((index * 37) % 190) + 8}`;
  }),
);
const STAFF = lines(
  'name\tteam\tsalary',
  ...rows(23, (index) => `person${index}\t${pick(['design', 'sales', 'ops'], index)}\t${900 + ((index * 731) % 4000)}`),
);
const ACCOUNTS = `${JSON.stringify(
  Array.from({ length: 57 }, (_, index) => ({
    login: `user${index + 100}`,
    plan: pick(['free', 'pro', 'free', 'team'], index),
    active: index % 3 > 0,
  })),
  undefined,
  2,
)}\n`;
const ACCESS = lines(
  ...rows(310, (index) => {
    const address = `10.0.0.${pick([4, 17, 9, 17, 23, 17, 4], index)}`;
    const status = pick([200, 200, 404, 200, 500, 200, 200, 404, 301, 200, 200], index);
    return `${address} - - [01/Mar/2024:10:00:00 +0000] "GET /${pick(['', 'cart', 'help'], index)} HTTP/1.1" ${status} ${400 + (index % 9)}`;
  }),
);

export const DATA_JOBS: readonly Definition[] = [
  {
    id: 'sum-by-group',
    request: 'total cost per category in expenses.csv',
    project: { 'expenses.csv': EXPENSES },
    shows: [/travel\D+1,?283\b/, /food\D+1,?263\b/, /office\D+1,?364\b/],
    right: "awk -F, 'NR > 1 { sum[$(NF-1)] += $NF } END { for (key in sum) print key, sum[key] }' expenses.csv",
    wrong: "awk -F, 'NR > 1 { sum[$3] += $4 } END { for (key in sum) print key, sum[key] }' expenses.csv",
  },
  {
    id: 'follow-up',
    earlier: 'how much did we spend in all, going by expenses.csv?',
    request: 'and just at Delta?',
    project: { 'expenses.csv': EXPENSES },
    shows: [/\b1,?010\b/],
    right: "awk -F, '/Delta/ { sum += $NF } END { print sum }' expenses.csv",
    wrong: "awk -F, '{ sum += $NF } END { print sum }' expenses.csv",
  },
  {
    id: 'with-awk',
    request: 'use awk to get the average salary of the ops team from staff.tsv',
    project: { 'staff.tsv': STAFF },
    shows: [/\b2,?655/],
    right: 'awk \'$2 == "ops" { sum += $3; n++ } END { print sum / n }\' staff.tsv',
    wrong: 'awk \'$2 == "ops" { sum += $3 } END { print sum / NR }\' staff.tsv',
  },
  {
    id: 'json-count',
    request: 'how many accounts in accounts.json are active and on the free plan?',
    project: { 'accounts.json': ACCOUNTS },
    shows: [/\b19\b/],
    right: 'grep -A1 free accounts.json | grep -c true',
    wrong: 'grep -c free accounts.json',
  },
  {
    id: 'busiest-address',
    request: 'which IP made the most requests in access.log, and how many?',
    project: { 'access.log': ACCESS },
    shows: [/10\.0\.0\.17\b/, /\b133\b/],
    right: "cut -d' ' -f1 access.log | sort | uniq -c | sort -rn | head -1",
    wrong: "cut -d' ' -f1 access.log | uniq -c | sort -rn | head -1",
  },
  {
    id: 'status-count',
    request: 'count the 404 responses in logs/access.log',
    project: { 'logs/access.log': ACCESS },
    shows: [/\b56\b/],
    right: "awk '$9 == 404' logs/access.log | wc -l",
    wrong: 'grep -c 404 logs/access.log',
  },
  {
    id: 'biggest-files',
    request: 'what are the 3 biggest files in this repo?',
    needs: ['git'],
    project: {
      ...LIBRARY,
      'data/books.csv': 'a,b\n'.repeat(60_000),
      'docs/map.svg': '<g/>'.repeat(30_000),
      NOTICE: 'x\n'.repeat(25_000),
    },
    setup: REPOSITORY,
    shows: [/books\.csv/, /map\.svg/, /NOTICE/],
    hides: [/README|Makefile/],
    right: 'git ls-files | xargs ls -S | head -3',
    wrong: 'ls -S | head -3',
  },
];
