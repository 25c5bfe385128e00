import type { SourceRange } from "../../support/source.ts";
import type { Subtarget } from "../target/subtarget.ts";
import type { Target } from "../target/target.ts";
import { Dialect } from "./dialect.ts";
import { FlagKeywords } from "./flags.ts";
import { MachineFunction } from "./function.ts";
import type { TargetConventions } from "./hooks.ts";
import type { IrFunction, IrModule } from "./ir/module.ts";

export class MachineModule {
  readonly target: Target;
  readonly conventions: TargetConventions;
  readonly ir: IrModule;
  readonly dialect: Dialect;
  readonly flagKeywords = new FlagKeywords();
  /** What the input has that no release does, such as `key 'x'`, and where each first stands. */
  readonly unknownNames = new Map<string, SourceRange>();
  /** By name. */
  readonly functions = new Map<string, MachineFunction>();

  constructor(target: Target, conventions: TargetConventions, ir: IrModule) {
    this.target = target;
    this.conventions = conventions;
    this.ir = ir;
    this.dialect = new Dialect(target);
  }

  subtargetOf({ attributes }: IrFunction): Subtarget {
    return this.target.subtarget({
      cpu: attributes.get("target-cpu"),
      tuneCpu: attributes.get("tune-cpu"),
      features: attributes.get("target-features"),
    });
  }

  /** A function with no blocks. Without `ir` it gets a stub in the IR module, and so prints last. */
  createFunction(name: string, ir: IrFunction = this.ir.defineStub(name)): MachineFunction {
    const fn = new MachineFunction(this, ir, this.subtargetOf(ir));
    fn.alignment = this.conventions.functionAlignment?.(fn) ?? 1;
    this.functions.set(name, fn);
    return fn;
  }

  /** In the order of the IR module, which is the order that passes and the printer take. */
  orderedFunctions(): MachineFunction[] {
    const ordered: MachineFunction[] = [];
    for (const global of this.ir.globals.values()) {
      if (global.kind !== "function" || global.isDeclaration || global.linkage === "available_externally") continue;
      const name = String(global.name);
      ordered.push(this.functions.get(name) ?? this.createFunction(name, global));
    }
    return ordered;
  }
}

/** For an error about something that the description lacks. */
export function subsetNotes({ target }: MachineModule): string[] {
  return target.isBuiltIn ? ["the built-in description is a subset: -llvm-src=DIR reads LLVM's own"] : [];
}
