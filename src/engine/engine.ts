import { QuickJS, type Snapshot } from "quickjs-wasi";
import type { ScriptEngine, ScriptHost } from "../runtime/core/engine.ts";
import guest from "./guest.js";
import { QuickJsSandbox } from "./sandbox.ts";

/** Deep recursion must meet the engine's own check before it fills the Worker's stack. */
const STACK_BYTES = 256 * 1024;

const REHEARSAL = `const [a] = await Promise.all([call("a", { id: 1 })]); console.log(a); return a.filter((b) => b.id > 0).map((b) => \`\${b.id}\`);`;

/** QuickJS, metered by `scripts/meter.js`. Each script gets a new instance, with a copy of one prepared memory. */
export async function createEngine(wasm: WebAssembly.Module): Promise<ScriptEngine> {
  // workerd gives no random values at start-up.
  const options = {
    wasm,
    maxStackSize: STACK_BYTES,
    timezoneOffset: 0,
    wasi: () => ({ random_get: () => 0 }),
  };
  const prepared = prepare(await QuickJS.create(options));

  async function open(host: ScriptHost): Promise<QuickJsSandbox> {
    const sandbox = new QuickJsSandbox(host);
    return sandbox.attach(await QuickJS.restore(prepared, { ...options, ...sandbox.handlers }));
  }

  // Start-up has a CPU budget of its own, so the engine is compiled there and not in a request.
  const budget = { steps: 1_000_000, memoryBytes: 1_000_000 };
  const sandbox = await open({ request() {}, log() {} });
  sandbox.run(REHEARSAL, undefined, budget);
  sandbox.reply(1, { json: `[{"id":1,"name":"a"}]` }, budget);
  return { open };
}

function prepare(vm: QuickJS): Snapshot {
  const host = vm.newFunction("host", () => vm.undefined);
  vm.defineProp(vm.global, "__guest", vm.callFunction(vm.evalCode(guest, "postern"), vm.undefined, host));
  return vm.snapshot();
}
