import { BinaryReader } from "wasmparser";

// Rewrites a WebAssembly module so that it cannot run or grow without bound. Each call, turn of a loop and
// 64 bytes of a bulk copy, spends from the exported counter `fuel`. A loop traps once that is below zero.

const STATE = { beginFunction: 28, operator: 30, endFunction: 31 };
const SECTION = { memory: 5, global: 6, export: 7, code: 10 };
const [LOOP, MEMORY_COPY, MEMORY_FILL] = [0x03, 0xfc0a, 0xfc0b];
const [UNREACHABLE, IF, END, GET, SET, CONST, LESS, SUBTRACT, SHIFT] = [
  0x00, 0x04, 0x0b, 0x23, 0x24, 0x41, 0x48, 0x6b, 0x76,
];
const [I32, MUTABLE, NO_RESULT, GLOBAL, HAS_MAXIMUM] = [0x7f, 1, 0x40, 3, 1];
const LARGEST_I32 = [0xff, 0xff, 0xff, 0xff, 0x07];

/** Unsigned LEB128. */
const encode = (number) => (number < 0x80 ? [number] : [(number & 0x7f) | 0x80, ...encode(number >>> 7)]);

function decode(bytes, at) {
  if (bytes[at] < 0x80) return { number: bytes[at], next: at + 1 };
  const { number, next } = decode(bytes, at + 1);
  return { number: number * 0x80 + (bytes[at] & 0x7f), next };
}

const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const sized = (bytes) => join(encode(bytes.length), bytes);

function sectionsOf(wasm) {
  const sections = [];
  for (let at = 8; at < wasm.length;) {
    const { number: size, next } = decode(wasm, at + 1);
    sections.push({ id: wasm[at], start: next, bytes: wasm.subarray(next, next + size) });
    at = next + size;
  }
  return sections;
}

function append({ bytes }, ...entries) {
  const { number: count, next } = decode(bytes, 0);
  return join(encode(count + entries.length), bytes.subarray(next), ...entries);
}

function onlyExports({ bytes }, pattern) {
  const kept = [];
  for (let at = decode(bytes, 0).next; at < bytes.length;) {
    const { number: length, next: nameAt } = decode(bytes, at);
    const { next: end } = decode(bytes, nameAt + length + 1);
    if (pattern.test(bytes.toString("utf8", nameAt, nameAt + length))) kept.push(bytes.subarray(at, end));
    at = end;
  }
  return { bytes: join(encode(kept.length), ...kept) };
}

function meteredCode(wasm, section, fuel, scratch) {
  const spendOne = [GET, ...fuel, CONST, 1, SUBTRACT, SET, ...fuel];
  const perTurn = [...spendOne, GET, ...fuel, CONST, 0, LESS, IF, NO_RESULT, UNREACHABLE, END];
  // A copy's length is on top of the stack, and is put back.
  const perCopy = [
    SET,
    ...scratch,
    GET,
    ...fuel,
    GET,
    ...scratch,
    CONST,
    6,
    SHIFT,
    SUBTRACT,
    SET,
    ...fuel,
    GET,
    ...scratch,
  ];

  const reader = new BinaryReader();
  reader.setData(new Uint8Array(wasm).buffer, 0, wasm.length);
  const bodies = [];
  let parts = [];
  let copied = decode(wasm, section.start).next;
  const insert = (at, code) => {
    parts.push(wasm.subarray(copied, at), code);
    copied = at;
  };
  for (let before = 0; reader.read(); before = reader.position) {
    if (reader.error) throw reader.error;
    if (reader.state === STATE.beginFunction) {
      copied = decode(wasm, copied).next;
      insert(reader.position, spendOne);
    }
    if (reader.state === STATE.operator) {
      if (reader.result.code === LOOP) insert(reader.position, perTurn);
      if ([MEMORY_COPY, MEMORY_FILL].includes(reader.result.code)) insert(before, perCopy);
    }
    if (reader.state === STATE.endFunction) {
      insert(reader.position, []);
      bodies.push(sized(join(...parts)));
      parts = [];
    }
  }
  return join(encode(bodies.length), ...bodies);
}

/** `wasm` must define its one memory, and import no global. */
export function meter(wasm, { maxBytes, keptExports }) {
  const sections = sectionsOf(wasm);
  const globalCount = decode(sections.find(({ id }) => id === SECTION.global).bytes, 0).number;
  const [fuel, scratch] = [encode(globalCount), encode(globalCount + 1)];
  const counter = [I32, MUTABLE, CONST, ...LARGEST_I32, END];
  const rewrites = {
    [SECTION.memory]: ({ bytes }) =>
      join([1, HAS_MAXIMUM], encode(decode(bytes, 2).number), encode(maxBytes / 65536)),
    [SECTION.global]: (section) => append(section, counter, counter),
    [SECTION.export]: (section) =>
      append(onlyExports(section, keptExports), join(sized(Buffer.from("fuel")), [GLOBAL], fuel)),
    [SECTION.code]: (section) => meteredCode(wasm, section, fuel, scratch),
  };
  const metered = join(
    wasm.subarray(0, 8),
    ...sections.map((section) => join([section.id], sized(rewrites[section.id]?.(section) ?? section.bytes))),
  );
  if (!WebAssembly.validate(metered)) throw new Error("Metering broke the WebAssembly module.");
  return metered;
}
