import { type JSValueHandle, QuickJS, type QuickJSOptions, type Snapshot } from "quickjs-wasi";

/** Takes the engine's callbacks for the script that an instance is running. */
export interface Listener {
  shouldStop(): boolean;
  onRejection(promise: JSValueHandle, reason: JSValueHandle, isHandled: boolean): void;
  onHostCall(args: JSValueHandle[]): JSValueHandle;
}

/** The metered engine's own exports. */
interface Exports {
  fuel: WebAssembly.Global & { value: number };
  memory: WebAssembly.Memory;
  qjs_set_memory_limit(bytes: number): void;
}

export type GuestMethod = "run" | "reply" | "fail";

/** One WebAssembly instance of QuickJS. Between calls into it, all its state is in its memory. */
export class Instance {
  listener?: Listener;
  readonly vm: QuickJS;
  readonly exports: Exports;
  readonly guest: Record<GuestMethod, JSValueHandle>;

  static async restore(prepared: Snapshot, options: QuickJSOptions): Promise<Instance> {
    const vm = await QuickJS.restore(prepared, {
      ...options,
      interruptHandler: () => instance.listener?.shouldStop() ?? true,
      onUnhandledRejection: (...args) => instance.listener?.onRejection(...args),
    });
    const instance: Instance = new Instance(vm);
    return instance;
  }

  private constructor(vm: QuickJS) {
    this.vm = vm;
    this.exports = vm._getExports() as unknown as Exports;
    vm.registerHostCallback("host", (...args) => this.listener?.onHostCall(args) ?? vm.undefined);
    // The library makes these on first use and keeps their addresses, so they must be part of the clean memory.
    void [vm.global, vm.undefined, vm.null, vm.true, vm.false];
    const guest = vm.global.getProp("__guest");
    this.guest = { run: guest.getProp("run"), reply: guest.getProp("reply"), fail: guest.getProp("fail") };
  }

  get memory(): Uint8Array {
    return new Uint8Array(this.exports.memory.buffer);
  }
}
