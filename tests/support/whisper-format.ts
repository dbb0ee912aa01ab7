// Hugging Face's layout of a Whisper model, as whisper.cpp's file. Its own converter would need PyTorch.
const MAGIC = 0x67676d6c;
const SIZES = [
  'vocab_size',
  'max_source_positions',
  'd_model',
  'encoder_attention_heads',
  'encoder_layers',
  'max_target_positions',
  'd_model',
  'decoder_attention_heads',
  'decoder_layers',
  'num_mel_bins',
];
const RENAMES = [
  [/^model\./, ''],
  ['layers', 'blocks'],
  ['self_attn', 'attn'],
  ['encoder_attn', 'cross_attn'],
  ['q_proj', 'query'],
  ['k_proj', 'key'],
  ['v_proj', 'value'],
  ['out_proj', 'out'],
  ['fc1', 'mlp.0'],
  ['fc2', 'mlp.2'],
  ['final_layer_norm', 'mlp_ln'],
  ['_layer_norm', '_ln'],
  ['encoder.layer_norm', 'encoder.ln_post'],
  ['layer_norm', 'ln'],
  ['embed_positions.weight', 'positional_embedding'],
  ['embed_tokens', 'token_embedding'],
];

export const SOURCE_FILES = ['config.json', 'preprocessor_config.json', 'vocab.json', 'model.safetensors'];

const integers = (...values) => Buffer.from(Int32Array.from(values).buffer);

/** Takes the bytes of `SOURCE_FILES`, in that order. */
export function toWhisperFile([config, preprocessor, vocabulary, weights]) {
  const sizes = JSON.parse(config);
  const filters = JSON.parse(preprocessor).mel_filters;
  const tokens = Object.entries(JSON.parse(vocabulary)).sort((a, b) => a[1] - b[1]);
  return Buffer.concat([
    integers(MAGIC, ...SIZES.map((name) => sizes[name]), 1, filters.length, filters[0].length),
    Buffer.from(Float32Array.from(filters.flat()).buffer),
    integers(tokens.length),
    ...tokens.map(([token]) => bytesOf(token)).flatMap((bytes) => [integers(bytes.length), bytes]),
    ...tensorsOf(weights),
  ]);
}

/** The vocabulary spells each of these bytes as a letter from U+0100 on. */
const UNPRINTABLE = [...Array(256).keys()].filter((byte) => byte <= 32 || (byte >= 127 && byte <= 160) || byte === 173);
const bytesOf = (token) => Buffer.from([...token].map((c) => UNPRINTABLE[c.charCodeAt(0) - 256] ?? c.charCodeAt(0)));

function* tensorsOf(weights) {
  const start = 8 + Number(weights.readBigUInt64LE());
  for (const [source, { shape, data_offsets }] of Object.entries(JSON.parse(weights.subarray(8, start)))) {
    if (!source.startsWith('model.')) continue;
    const name = RENAMES.reduce((renamed, [from, to]) => renamed.replace(from, to), source);
    const data = weights.subarray(start + data_offsets[0], start + data_offsets[1]);
    const isHalved = shape.length > 1 && !name.includes('positional');
    const sides = /conv\d\.bias/.test(name) ? [1, ...shape] : shape.toReversed();
    yield integers(sides.length, name.length, Number(isHalved), ...sides);
    yield Buffer.from(name);
    yield isHalved ? halved(data) : data;
  }
}

/** Whisper was published in half precision, so no value needs rounding. */
function halved(data) {
  const bits = new Uint32Array(new Uint8Array(data).buffer);
  const halves = new Uint16Array(bits.length);
  for (let at = 0; at < bits.length; at++) {
    const exponent = ((bits[at] >>> 23) & 0xff) - 112;
    const fraction = bits[at] & 0x7fffff;
    const size =
      exponent > 0 ? (exponent << 10) | (fraction >> 13) : (fraction | 0x800000) >> Math.min(14 - exponent, 31);
    halves[at] = ((bits[at] >>> 16) & 0x8000) | size;
  }
  return Buffer.from(halves.buffer);
}
