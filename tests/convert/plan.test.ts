import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { overwriteWarning } from '../../src/command/effects/overwrites.js';
import { mayConvert } from '../../src/convert/cue.js';
import { lookAtConverters } from '../../src/convert/installed.js';
import { conversionFor } from '../../src/convert/proposal.js';
import { scratchFolder, writeFiles } from '../support/home.js';
import { which } from '../support/programs.js';

const ALL = 'magick ffmpeg pandoc typst soffice img2pdf pdftotext pdftoppm pdfunite gs';

/** The programs are only looked for, never run. */
function folderWith(names, programs = ALL) {
  const [cwd, PATH] = [scratchFolder(), scratchFolder()];
  writeFiles(cwd, Object.fromEntries(names.split(',').map((name) => [name, 'x'])));
  for (const name of `${programs} apt`.trim().split(' ')) symlinkSync(which('bash'), join(PATH, name));
  return { program: 'bash', cwd, environment: { PATH, HOME: '/home/ann' }, aliases: new Map(), functions: new Set() };
}

const read = (request, facts) => (mayConvert(request) ? conversionFor(request, facts) : undefined);
const made = ({ results }, { cwd }) => results.map(({ path }) => path.slice(cwd.length + 1)).join();

test.each([
  ['turn this into a PDF', 'notes.md,run.sh', 'notes.pdf', 'pandoc notes.md --pdf-engine=typst -o notes.pdf'],
  ['I need a Word version of My Notes.md, please', 'My Notes.md', 'My Notes.docx', "pandoc 'My Notes.md' -o"],
  ['can you export the report as html?', 'report.md,README.md', 'report.html', ' -s '],
  ['make out.epub from docs/a.md', 'docs/a.md', 'out.epub', '--resource-path=docs'],
  ['cv.docx to pdf', 'cv.docx', 'cv.pdf', '--convert-to pdf --outdir . cv.docx'],
  ['save cv.docx as a pdf', 'cv.docx,cv.pdf', 'cv-2.pdf', 'mv converting/cv.pdf cv-2.pdf'],
  ['convert the word documents to PDFs', 'a.docx,b.docx,c.docx,d.md', 'a.pdf,b.pdf,c.pdf', '--outdir . ./*.docx'],
  ['shrink these photos', 'a.jpg,b.jpg,c.jpg,d.txt', 'small/a.jpg,small/b.jpg,small/c.jpg', 'for f in ./*.jpg;'],
  [
    'make the pics in trip smaller so I can email them',
    'trip/a.JPG,trip/b.png',
    'trip/small/a.JPG,trip/small/b.png',
    '1920x1920>',
  ],
  ['a.jpg is too big for the website, shrink it', 'a.jpg', 'a-small.jpg', '-quality 80'],
  ['resize all jpgs to 800px wide and put them in web/', 'a.jpg,b.jpg,c.png', 'web/a.jpg,web/b.jpg', "-resize '800'"],
  ['scale the assets down to 900px with imagemagick', 'assets/a.png,b.png', 'assets/a-resized.png', "'900x900>'"],
  ['resize a.png to 50% in place', 'a.png', 'a.png', '-resize 50% a.png'],
  ["resize a.png by 25%, but don't overwrite the original", 'a.png', 'a-resized.png', '-resize 75%'],
  ['convert every png to jpeg', 'a.png,b.png,b.jpg', 'jpg/a.jpg,jpg/b.jpg', '-alpha remove'],
  ['convert the images to webp at 70 quality', 'a.png,a.jpg', 'a.jpg.webp,a.png.webp', '-quality 70'],
  ['convert *.heic into jpg files in a folder called out', 'a.heic,b.heic', 'out/a.jpg,out/b.jpg', 'mkdir -p out'],
  ['get photo.png under 200 KB', 'photo.png', 'photo.jpg', 'jpeg:extent=200KB'],
  ['make a PDF of these scans', 'p10.png,p2.png', 'merged.pdf', 'p2.png p10.png'],
  ['merge a.pdf and b.pdf into all.pdf', 'a.pdf,b.pdf', 'all.pdf', 'pdfunite a.pdf b.pdf all.pdf'],
  ['compress the pdf', 'a.pdf', 'a-small.pdf', '/ebook'],
  ['turn a.pdf into images', 'a.pdf', 'a-pages', 'pdftoppm'],
  ['extract the audio from talk.mp4', 'talk.mp4', 'talk.mp3', '-vn'],
  ['pull the sound out of the video as wav, mono, 16 kHz', 'talk.mov', 'talk.wav', '-ar 16000 -ac 1'],
  ['convert the flacs to 192k mp3', 'a.flac,b.flac', 'a.mp3,b.mp3', '-b:a 192k'],
  ['make a gif from the first 5 seconds of demo.mov', 'demo.mov', 'demo.gif', '-to 5'],
  ['re-encode -a:b.mkv as 720p mp4', '-a:b.mkv', '-a:b.mp4', "-n -i './-a:b.mkv'"],
  ['make a thumbnail of a.mp4', 'a.mp4', 'a.jpg', '-frames:v 1'],
  ['could you PDF a.md for me', 'a.md', 'a.pdf', 'pandoc'],
  ['I have a.jpg and need it as a png', 'a.jpg', 'a.png', 'magick'],
  ['rotate a.jpg left', 'a.jpg', 'a-edited.jpg', '-rotate 270'],
  ['remove the audio from a.mp4', 'a.mp4', 'a-edited.mp4', '-c copy -an'],
])('%s', (request, names, results, part) => {
  const facts = folderWith(names);
  const { answer } = read(request, facts);
  expect([made(answer, facts), answer.command]).toEqual([results, expect.stringContaining(part)]);
  expect(overwriteWarning(answer.command, facts) !== undefined).toBe(request.includes('in place'));
});

test.each([
  'convert a.md to pdf with wide margins',
  'convert a.md to pdf and delete the original',
  'convert a.png to jpg and replace the original',
  'convert the pngs to jpg except b.png',
  'convert a.md to pdf and a.png to jpg',
  'convert the newest png to jpg',
  'convert the png to jpg',
  'turn this into a PDF',
  'how do I convert a.md to docx?',
])('the model gets a command to adapt: %s', (request) => {
  const { answer, hint = 'Adapt it' } = read(request, folderWith('a.md,a.png,b.png')) ?? {};
  expect([answer, hint]).toEqual([undefined, expect.stringContaining('Adapt it')]);
});

test.each([
  'summarise a.pdf',
  'what is in the screenshot a.png?',
  'rename a.png to a.jpg',
  'move the pngs to images/',
  'put the pictures in a folder called pdf',
  'compress the photos into a zip',
  'compress this folder',
  'add a.png to a.md',
  'put a.png into a.pdf',
  'get the text of a.pdf',
  'make the image in a.md smaller',
  'convert the tabs in a.md to spaces',
  'make the docker image smaller',
  'delete the pngs under 200 KB',
  'get me all pngs under 200 KB',
  'is a.png a jpg?',
  'take a screenshot',
  'make a video',
  'copy a.md to a.html',
  'change the icon to a.png',
])('no conversion: %s', (request) => {
  expect(read(request, folderWith('a.md,a.png,b.png,a.pdf'))?.answer).toBeUndefined();
});

test.each([
  ['make the logo smaller'],
  ['make the images on this page 300px wide'],
  ['give the images a max width of 600px'],
  ['use logo.png as the icon'],
  ['build the docs as html'],
  ["don't convert logo.png to jpg"],
  ['I converted logo.png to jpg'],
  ['all photos are under 1 MB'],
  ['convert a.mp4 to 4k'],
  ['convert a.mp4 to pngs'],
  ['make it smaller', 'index.html'],
  ['give me that as markdown', 'a.docx'],
])('the model is left to itself with: %s', (request, last) => {
  const facts = folderWith('index.html,logo.png,a.md,a.docx,a.mp4');
  expect(conversionFor(request, facts, last && [join(facts.cwd, last)])).toBeUndefined();
});

test.each([
  ['a.png to jpg', 'convert ffmpeg', /^convert a\.png /],
  ['a.png to jpg', 'sips', /^sips -s format jpeg a\.png --out a\.jpg$/],
  ['a.png to jpg', 'ffmpeg', /^ffmpeg /],
  [
    'a.png to jpg',
    '',
    /takes imagemagick, which is not installed\. Install it with `(sudo apt|apt|brew) install imagemagick`/,
  ],
  ['a.md to pdf', 'pandoc', /install weasyprint`/],
  ['a.md to pdf', '', /install pandoc weasyprint`/],
  ['a.md to pdf', 'pandoc soffice', /pandoc a\.md -o converting\/a\.docx && soffice /],
  ['a.mov to mp4', 'magick', /install ffmpeg`/],
])('%s, with "%s" installed', (request, programs, expected) => {
  const { answer } = read(request, folderWith('a.png,a.md,a.mov', programs));
  expect(answer.command ?? answer.lack).toMatch(expected);
});

test('doctor names what converts, and what to install', () => {
  const { detail, cure } = lookAtConverters(folderWith('a', 'pandoc convert soffice').environment);
  expect(detail).toBe(
    'documents by pandoc, office files by soffice, pictures by convert; no converter for audio and video',
  );
  expect(cure).toContain('install ffmpeg`');
});

describe("a model's own command", () => {
  const warning = (command) =>
    overwriteWarning(command, folderWith('a b.png,a b.jpg,c.png,a.md,a.pdf,a.mp3,out/c.webp,page-1.png'));
  test.each([
    ['pandoc a.md -o a.pdf', 'overwrites a.pdf'],
    ['pandoc a.md --output=a.pdf', 'overwrites a.pdf'],
    ['pandoc a.md > a.pdf', 'overwrites a.pdf'],
    ['panemate read a.docx > a.md', 'overwrites a.md'],
    ['cd out && cwebp ../c.png -o c.webp', 'overwrites out/c.webp'],
    ['ffmpeg -y -i x.wav a.mp3 -loglevel error', 'overwrites a.mp3'],
    ['mogrify -resize 50% *.png', 'overwrites a b.png, c.png, page-1.png'],
    ['magick mogrify -format jpg *.png', 'overwrites a b.jpg'],
    ['sips -Z 800 c.png', 'overwrites c.png'],
    ['soffice --headless --convert-to pdf docs/a.docx', 'overwrites a.pdf'],
    ['gs -sDEVICE=pdfwrite -sOutputFile=t.pdf a.pdf && mv t.pdf a.pdf', 'overwrites a.pdf'],
    [`for f in *.png; do convert "$f" "\${f%.png}.jpg"; done`, 'overwrites a b.jpg'],
    [`for f in *.png; do n=$(basename "$f" .png); magick "$f" "out/$n.webp"; done`, 'overwrites out/c.webp'],
    [`sh -c 'for f in *.jpg; do convert "$f" -strip "$f"; done'`, 'overwrites a b.jpg'],
    [`find . -name '*.webp' -exec mogrify -strip {} +`, 'may overwrite out/c.webp'],
    [`ls *.png | while read f; do convert "$f" "\${f%.*}.jpg"; done`, 'may overwrite a b.jpg'],
    ['ls | xargs mogrify -format jpg', 'may overwrite a b.jpg'],
    ['pdftoppm -png a.pdf page', 'may overwrite page-1.png'],
  ])('%s', (command, expected) => expect(warning(command)).toBe(`It ${expected}.`));

  test('in fish', () => {
    const command = 'for f in *.png; magick $f (basename $f .png).jpg; end';
    expect(overwriteWarning(command, { ...folderWith('a.png,a.jpg'), program: 'fish' })).toBe('It overwrites a.jpg.');
  });

  test.each([
    'pandoc a.md -o b.pdf',
    'pandoc a.md',
    'ffmpeg -n -i x.wav a.mp3',
    'ffmpeg -i a.mp3',
    'magick identify c.png',
    'convert c.png info:',
    'sips -g pixelWidth c.png',
    'pdftotext a.pdf -',
    'mogrify -path out -resize 50% *.png',
    `for f in *.png; do convert "$f" "\${f%.*}.gif"; done`,
    'echo a > a.md',
  ])('%s has no warning', (command) => expect(warning(command)).toBeUndefined());
});
