// Runs inside the sandbox, before any script: it defines what a script is given, and gives the Worker its way in.
// oxlint-disable no-extend-native, no-unused-expressions
(host) => {
  const { parse, stringify, rawJSON } = JSON;

  // Numbers

  /** More digits than a double holds. It prints and serialises as it was written. */
  class Decimal extends Number {
    #text;
    constructor(text) {
      super(text);
      this.#text = text;
    }
    toString() {
      return this.#text;
    }
    toJSON() {
      return rawJSON(this.#text);
    }
    [Symbol.toPrimitive](hint) {
      return hint === "string" ? this.#text : this.valueOf();
    }
  }

  function exact(_key, value, { source }) {
    if (typeof value !== "number" || (Number.isSafeInteger(value) && source.length < 16 && value !== 0))
      return value;
    if (/^-?\d+$/.test(source)) return Number.isSafeInteger(value) ? value : BigInt(source);
    const digitsOf = (text) => text.replace(/e.*|\D/gi, "").replace(/^0+|0+$/g, "");
    return digitsOf(source) === digitsOf(String(value)) ? value : new Decimal(source);
  }

  JSON.parse = (text, reviver) => parse(text, reviver ?? (/\d{16}/.test(text) ? exact : undefined));

  // `(a, b) => a.id - b.id` gives a BigInt, which the built-in sorts refuse.
  for (const name of ["sort", "toSorted"]) {
    const sort = Array.prototype[name];
    Array.prototype[name] = function (compare) {
      return sort.call(this, typeof compare === "function" ? (a, b) => Number(compare(a, b)) : compare);
    };
  }

  // Without these, JSON has `{}` in their place, or refuses them.
  const asJson = (type, value) => Object.defineProperty(type.prototype, "toJSON", { value, writable: true });
  asJson(BigInt, function () {
    return rawJSON(String(this));
  });
  asJson(Map, function () {
    return Object.fromEntries(this);
  });
  asJson(Set, function () {
    return [...this];
  });
  asJson(Iterator, function () {
    return [...this];
  });
  asJson(Error, function () {
    return { message: this.message, ...this };
  });

  // A promise's fields would all read as undefined, and the script would go on with that.
  Object.setPrototypeOf(
    Promise.prototype,
    new Proxy(
      {},
      {
        get(target, key, promise) {
          if (
            key in target ||
            (typeof key === "symbol" && key !== Symbol.iterator && key !== Symbol.toPrimitive)
          )
            return Reflect.get(target, key, promise);
          throw new TypeError(
            "A promise was used as a value. Put await before it: (await call(…)).field, or await Promise.all(list).",
          );
        },
      },
    ),
  );

  // Calls

  const waiting = new Map();
  let lastId = 0;
  let isPrinting = false;

  function sendable(key, value) {
    if (typeof value !== "number") return value;
    if (!Number.isFinite(value)) throw new TypeError(`The argument "${key}" is ${value}.`);
    if (Number.isInteger(value) && !Number.isSafeInteger(value) && Math.abs(value) < 2 ** 64)
      throw new TypeError(
        `The argument "${key}" may have lost digits. Keep a long id a BigInt or a string, without Number() or parseInt().`,
      );
    return value;
  }

  const requester = (wantsAll) => (name, args) => {
    if (typeof name !== "string" || typeof (args ??= {}) !== "object" || Array.isArray(args))
      throw new TypeError(`Give a tool's name and an object: ${wantsAll ? "all" : "call"}("name", { … }).`);
    const json = stringify(args, sendable);
    // Made here, so that its stack has the caller's line.
    const error = new Error();
    const { promise, resolve, reject } = Promise.withResolvers();
    waiting.set(++lastId, { resolve, reject, error });
    host("request", lastId, wantsAll, name, json, error.stack);
    return promise;
  };

  function queuedValue(message) {
    const refuse = () => {
      throw new Error(message);
    };
    const get = (_target, key) =>
      key === "then" ? undefined : key === "toJSON" && isPrinting ? () => "(queued)" : refuse();
    return new Proxy({}, { get, has: refuse, ownKeys: refuse, getOwnPropertyDescriptor: refuse });
  }

  function print(value) {
    isPrinting = true;
    try {
      return stringify(value);
    } finally {
      isPrinting = false;
    }
  }

  const textOf = (value) => (typeof value === "object" ? print(value) : String(value));
  const log = (...values) => host("log", values.map(textOf).join(" "));
  // Every script starts from the same memory, which holds the generator's seed.
  Math.random = () => host("random");
  Object.assign(globalThis, {
    call: requester(false),
    all: requester(true),
    base64: {
      encode: (text) => host("encode", textOf(text)),
      decode: (text) => host("decode", String(text)),
    },
    console: { log, info: log, warn: log, error: log, debug: log },
  });

  function fail(thrown) {
    if (thrown instanceof Error)
      host("threw", thrown.name === "Error" ? thrown.message : String(thrown), thrown.stack);
    else host("threw", textOf(thrown), "");
  }

  return {
    async run(script, inputJson) {
      try {
        if (inputJson) globalThis.input = parse(inputJson, exact);
        host("returned", print(await script()));
      } catch (thrown) {
        fail(thrown);
      }
    },
    reply(id, kind, text, status) {
      const { resolve, reject, error } = waiting.get(id);
      waiting.delete(id);
      if (kind === "error") reject(Object.assign(error, { message: text, status }));
      else if (kind === "queued") resolve(queuedValue(text));
      else resolve(parse(text, kind === "exact" ? exact : undefined));
    },
    fail,
  };
};
