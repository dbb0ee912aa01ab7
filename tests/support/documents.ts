// Small but valid files of each kind, made here so that a test shows what is in them.
import { crc32, deflateRawSync } from 'node:zlib';
import { Header } from 'tar';

/** `flags` and `size` are what each entry claims. */
export function zip(files, { flags = 0, size } = {}) {
  const [bodies, directory] = [[], []];
  let offset = 0;
  for (const [path, content] of Object.entries(files)) {
    const [name, bytes] = [Buffer.from(path), Buffer.from(content)];
    const packed = deflateRawSync(bytes);
    const shared = [2, 20, 2, flags, 2, 8, 4, 0, 4, crc32(bytes), 4, packed.length, 4, size ?? bytes.length];
    shared.push(2, name.length, 2, 0);
    bodies.push(Buffer.concat([fields(4, 0x04034b50, ...shared), name, packed]));
    directory.push(Buffer.concat([fields(4, 0x02014b50, 2, 20, ...shared, 6, 0, 4, 0, 4, offset), name]));
    offset += bodies.at(-1).length;
  }
  const [count, listed] = [bodies.length, Buffer.concat(directory)];
  const end = fields(4, 0x06054b50, 4, 0, 2, count, 2, count, 4, listed.length, 4, offset, 2, 0);
  return Buffer.concat([...bodies, listed, end]);
}

/** Pairs of a width in bytes and a value. */
function fields(...pairs) {
  const parts = [];
  for (let at = 0; at < pairs.length; at += 2) {
    parts.push(Buffer.alloc(pairs[at]));
    parts.at(-1).writeUIntLE(pairs[at + 1], 0, pairs[at]);
  }
  return Buffer.concat(parts);
}

export function tar(files) {
  const blocks = Object.entries(files).flatMap(([path, content]) => {
    const bytes = Buffer.from(content);
    const header = new Header({ path, size: bytes.length, type: 'File', mode: 0o644 });
    header.encode();
    return [header.block, bytes, Buffer.alloc(-bytes.length & 511)];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}

/** A page is its text, or null for one that is only a picture. */
export function pdf(pages, { isEncrypted = false } = {}) {
  const stream = (entries, data) => `<< ${entries} /Length ${data.length} >>\nstream\n${data}\nendstream`;
  const drawn = (text) => text.split('\n').map((line) => `(${line}) Tj T*`);
  const resources = '<< /Font << /F 3 0 R >> /XObject << /I 4 0 R >> >>';
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, at) => `${5 + 2 * at} 0 R`).join(' ')}] >>`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
    pages.includes(null)
      ? stream('/Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8', 'x')
      : 'null',
    ...pages.flatMap((text, at) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources ${resources} /Contents ${6 + 2 * at} 0 R >>`,
      stream('', text === null ? '/I Do' : `BT /F 10 Tf 14 TL 50 750 Td ${drawn(text).join(' ')} ET`),
    ]),
  ];
  let [file, table] = ['%PDF-1.4\n', `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`];
  for (const [at, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  const key = `<${'ab'.repeat(32)}>`;
  const lock = isEncrypted
    ? `/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >>`
    : '';
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${lock} >>`;
  return Buffer.from(`${file}${table}${trailer}\nstartxref\n${file.length}\n%%EOF\n`);
}

const RELATION = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

/** A block is a paragraph, a heading that starts with `# `, or the rows of a table. */
export function docx(...blocks) {
  const paragraph = (text) => {
    const style = text.startsWith('# ') ? '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>' : '';
    return `<w:p>${style}<w:r><w:t>${text.replace(/^# /, '')}</w:t></w:r></w:p>`;
  };
  const row = (cells) => `<w:tr>${cells.map((cell) => `<w:tc>${paragraph(cell)}</w:tc>`).join('')}</w:tr>`;
  const body = blocks.map((block) => (block.map ? `<w:tbl>${block.map(row).join('')}</w:tbl>` : paragraph(block)));
  const space = 'http://schemas.openxmlformats.org/wordprocessingml/2006/main';
  return zip({ 'word/document.xml': `<w:document xmlns:w="${space}"><w:body>${body.join('')}</w:body></w:document>` });
}

/** A cell is a text, a number, `{ value, format }` or `{ formula, value }`. `merged` holds ranges, for each sheet. */
export function xlsx(sheets, { is1904 = false, merged = [] } = {}) {
  const formats = ['General'];
  function cell(given) {
    if (typeof given === 'string') return `<c t="inlineStr"><is><t>${given}</t></is></c>`;
    const { value = '', format = 'General', formula } = typeof given === 'number' ? { value: given } : given;
    if (!formats.includes(format)) formats.push(format);
    return `<c s="${formats.indexOf(format)}">${formula ? `<f>${formula}</f>` : ''}<v>${value}</v></c>`;
  }
  const merges = merged.map((range) => `<mergeCell ref="${range}"/>`).join('');
  const parts = Object.values(sheets).map((rows, at) => {
    const data = rows.map((row) => `<row>${row.map(cell).join('')}</row>`).join('');
    return [
      `xl/sheet${at}.xml`,
      `<worksheet><sheetData>${data}</sheetData><mergeCells>${merges}</mergeCells></worksheet>`,
    ];
  });
  const each = (list, write) => list.map(write).join('');
  const link = (id, type) => `<Relationship Id="${id}" Type="${RELATION}/${type}" Target="${id}.xml"/>`;
  const names = each(Object.keys(sheets), (name, at) => `<sheet name="${name}" r:id="sheet${at}"/>`);
  const codes = each(formats, (code, at) => `<numFmt numFmtId="${164 + at}" formatCode='${code}'/>`);
  const styles = each(formats, (_, at) => `<xf numFmtId="${164 + at}"/>`);
  const links = link('styles', 'styles') + each(parts, (_, at) => link(`sheet${at}`, 'worksheet'));
  return zip({
    'xl/workbook.xml': `<workbook><workbookPr date1904="${is1904}"/><sheets>${names}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${links}</Relationships>`,
    'xl/styles.xml': `<styleSheet><numFmts>${codes}</numFmts><cellXfs>${styles}</cellXfs></styleSheet>`,
    ...Object.fromEntries(parts),
  });
}
