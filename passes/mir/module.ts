import type { SubtargetRequest } from "../rules/description/subtarget.ts";
import type { LoadedTarget } from "../rules/load/load.ts";
import { MachineFunction } from "./function.ts";
import type { TargetConventions } from "./hooks.ts";
import type { IrFunction, IrModule } from "./ir/module.ts";

export class MachineModule {
  readonly target: LoadedTarget;
  readonly conventions: TargetConventions;
  readonly ir: IrModule;
  /** By name. */
  readonly functions = new Map<string, MachineFunction>();
  readonly #request: SubtargetRequest;

  /** `request` holds `-mcpu` and `-mattr`. */
  constructor(target: LoadedTarget, conventions: TargetConventions, ir: IrModule, request: SubtargetRequest) {
    this.target = target;
    this.conventions = conventions;
    this.ir = ir;
    this.#request = request;
  }

  /** A function with no blocks. Without `ir` it gets a stub in the IR module, and so prints last. */
  createFunction(name: string, ir: IrFunction = this.ir.defineStub(name)): MachineFunction {
    const { attributes } = ir;
    const subtarget = this.target.subtarget({
      cpu: attributes.get("target-cpu") ?? this.#request.cpu,
      tuneCpu: attributes.get("tune-cpu"),
      features: [attributes.get("target-features"), this.#request.features].filter(Boolean).join(","),
    });
    const fn = new MachineFunction(this, ir, subtarget);
    fn.alignment = this.conventions.functionAlignment?.(fn) ?? 1;
    this.functions.set(name, fn);
    return fn;
  }
}
