import { expect, test } from 'vitest';
import { summaryOf } from '../../src/documents/table/describe.js';
import { toCsv } from '../../src/documents/table/rows.js';
import { scanTable, tableOfText } from '../../src/documents/table/scan.js';
import { tidyRows } from '../../src/documents/table/tidy.js';
import { unpack } from '../../src/documents/unpack.js';
import { xlsx } from '../support/documents.js';

async function tidied(text, table) {
  const rows = [];
  for await (const batch of tidyRows([text], table)) rows.push(...batch);
  return toCsv(rows);
}

const CLEAN = 'day,item,amount\n2024-01-31,tea,1200.5\n2024-02-01,"a, b",3';

test.each([
  ['clean', CLEAN],
  ['German', 'day;item;amount\r\n31.01.2024;tea;1.200,5\r\n01.02.2024;a, b;3\r\n'],
  ['American', 'day,item,amount\n1/31/24,tea,"$1,200.5"\n2/1/24,"a, b",$3\n'],
  ['tabbed', 'day\titem\tamount\r31 Jan 2024\ttea\t1200.5\r1 Feb 2024\ta, b\t3\r'],
  ['titled', `Sales report,,\nPrinted by:,Ana,\n\n${CLEAN}`],
  ['hinted', `sep=,\n${CLEAN}`],
  ['gapped', `\n${CLEAN.replaceAll('\n', '\n,,\n')}\n\n`],
  ['totalled', `${CLEAN}\nTotal,,1203.5\n\nSource: the till`],
  ['summed', `${CLEAN}\nTotal (EUR),,1203.5\nAverage,,601.75`],
  ['signed off', `${CLEAN}\n(2 rows)`],
  ['introduced', `Account,DE12,EUR\nOwner,Ana,Oslo\n\n${CLEAN}`],
  ['joined', CLEAN.replace('\n2024-02', '\nday,item,amount\n2024-02')],
])('a %s table gives the same rows', async (_, text) => {
  const { table } = await tableOfText(text, 'sales.csv');
  expect(summaryOf(table)).toMatch(/^A table of 2 rows and 3 columns: day \(date.*\), item, amount \(number/);
  expect(await tidied(text, table)).toBe(CLEAN);
  expect((await scanTable([...text], table.dialect)).table).toEqual(table);
});

test('a date that can be read in two ways is left, and said to be so', async () => {
  const text = 'day,zip\n01/02/2024,01234\n03/04/2024,99999';
  const { table } = await tableOfText(text, 'a.csv');
  expect(summaryOf(table)).toContain('day may be written as day/month/year or as month/day/year');
  expect(await tidied(text, table)).toBe(text);
});

test('a stray quote is named by its row, and no count is given', async () => {
  const found = await tableOfText('a,b\n1,2\n3,"x\n4,5\n', 'a.csv');
  expect(found).toEqual({ tableFault: expect.stringContaining('stray quote in row 3') });
});

test('prose with commas is no table', async () => {
  expect(await tableOfText('Well, it rained.\n'.repeat(30), 'notes.txt')).toEqual({});
});

test.each([
  ['2024-01-01', { value: 45_292, format: '[$-409]mmm-yy' }],
  ['2028-01-02', { value: 45_292, format: 'yyyy-mm-dd' }, { is1904: true }],
  ['2024-01-01 18:00:00', { value: 45_292.75, format: 'm/d/yy h:mm' }],
  ['18:00:00', { value: 0.75, format: 'h:mm' }],
  ['36:00:00', { value: 1.5, format: '[h]:mm' }],
  ['12', { value: 12, format: '0 "days"' }],
  ['00501', { value: 501, format: '00000' }],
  ['0.3', { value: 0.1 + 0.2, formula: '0.1+0.2' }],
  ['=A1*2', { formula: 'A1*2' }],
])('a cell reads as %s', async (text, cell, options = {}) => {
  const [sheet] = await unpack(xlsx({ S: [['value'], [cell]] }, options), 'a.xlsx', {});
  expect(sheet.text).toBe(`value\n${text}`);
});

test('a merged label belongs to each of its rows, and a merged number to one', async () => {
  const rows = [
    ['region', 'city', 'budget'],
    ['North', 'Oslo', 5],
    ['', 'Bergen'],
  ];
  const [sheet] = await unpack(xlsx({ S: rows }, { merged: ['A2:A3', 'C2:C3'] }), 'a.xlsx', {});
  expect(sheet.text).toBe('region,city,budget\nNorth,Oslo,5\nNorth,Bergen,');
});

test.each([
  ['a;b\n1.500;0,5\n12;7,25', 'a,b\n1500,0.5\n12,7.25'],
  ['a;b\n1.500;0.5\n12;7.25', 'a,b\n1.500,0.5\n12,7.25'],
  ['from,to\n01/02/2024,01/31/2024', 'from,to\n2024-01-02,2024-01-31'],
  ['at,n\n2024-01-02T10:00:00Z,1\n2024-01-03T10:00:00Z,2', 'at,n\n2024-01-02T10:00:00Z,1\n2024-01-03T10:00:00Z,2'],
  ['item,n,mass\n,-,[kg]\ntea,1,2\nmate,3,4', 'item,n,mass (kg)\ntea,1,2\nmate,3,4'],
  ['item,n\n,-\ntea,1\nmate,3', 'item,n\ntea,1\nmate,3'],
  ['item,n\ntea,many\nmate,3\nmilk,4', 'item,n\ntea,many\nmate,3\nmilk,4'],
  ['item,n\na,1\nb,2\nc,4\n,7', 'item,n\na,1\nb,2\nc,4'],
  ['name,n\nAna,1\nBo,2\n\nExported 3 May', 'name,n\nAna,1\nBo,2'],
  ['born,expires\n12/25/45,12/25/31', 'born,expires\n1945-12-25,2031-12-25'],
  ['id,n\na,1\nb,2\nc,"1,500"', 'id,n\na,1\nb,2\nc,1500'],
])('%j is read without doubt as %j', async (text, plain) => {
  const { table } = await tableOfText(text, 'a.csv');
  expect(await tidied(text, table)).toBe(plain);
  expect(summaryOf(table)).not.toContain('may be written');
});

test.each([
  'name,phone,mail\nAna,1,a@x\nBo,2,b@x\n\nCy Young,,\nDi,,',
  'function,calls\nmap,50\nfilter,4\nsum,3',
  'item,n\na,1\nb,2\nc,4\n,8',
  'country,2020,2021\nX,1999,5\nY,3,4',
  'item,1 Jan 2024,1 Feb 2024\nX,1,5\nY,3,4',
  'name,score\nAna,1\n\nBo,absent\nCy,3\nDi,4',
  'phone,address,price\n+4912345678,10.100.200.101,$5\n+33 123 456,192.168.100.200,€7',
])('nothing is lost of %j', async (text) => {
  const { table } = await tableOfText(text, 'a.csv');
  expect(await tidied(text, table)).toBe(text.replace('\n\n', '\n'));
});
