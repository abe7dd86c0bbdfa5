import { QuickJS, type Snapshot } from "quickjs-wasi";
import type { ScriptEngine, ScriptHost } from "../runtime/core/engine.ts";
import guest from "./guest.js";
import { Instance } from "./instance.ts";
import { Pool } from "./pool.ts";
import { QuickJsSandbox } from "./sandbox.ts";

/** Deep recursion must meet the engine's own check before it fills the Worker's stack. */
const STACK_BYTES = 256 * 1024;
/** Room in the prepared memory, so that a small script need not grow it. */
const SPARE_BYTES = 512 * 1024;

const REHEARSAL = `const [a] = await Promise.all([call("a", { id: 1 })]); console.log(a); return a.filter((b) => b.id > 0).map((b) => \`\${b.id}\`);`;

/** QuickJS, metered by `scripts/meter.js`. Each script starts from a copy of one prepared memory. */
export async function createEngine(wasm: WebAssembly.Module): Promise<ScriptEngine> {
  // workerd gives no random values at start-up.
  const options = {
    wasm,
    maxStackSize: STACK_BYTES,
    timezoneOffset: 0,
    wasi: () => ({ random_get: () => 0 }),
  };
  const prepared = prepare(await QuickJS.create(options));
  const create = () => Instance.restore(prepared, options);
  const pool = new Pool(await create(), create);
  const open = async (host: ScriptHost) => new QuickJsSandbox(host, await pool.take(), pool);

  // Start-up has a CPU budget of its own, so the engine is compiled there and not in a request.
  const budget = { steps: 1_000_000, memoryBytes: 1_000_000 };
  const sandbox = await open({ request() {}, log() {} });
  sandbox.run(REHEARSAL, undefined, budget);
  sandbox.reply(1, { json: `[{"id":1,"name":"a"}]` }, budget);
  sandbox.close();
  return { open };
}

function prepare(vm: QuickJS): Snapshot {
  const host = vm.newFunction("host", () => vm.undefined);
  vm.defineProp(vm.global, "__guest", vm.callFunction(vm.evalCode(guest, "postern"), vm.undefined, host));
  vm.evalCode(`void new ArrayBuffer(${SPARE_BYTES})`);
  return vm.snapshot();
}
