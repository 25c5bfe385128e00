// What a pass is, and what the driver gives it.
import type { OptionTable, OptionValues } from "../../support/options.ts";
import type { Environment } from "../../support/tool.ts";
import type { Target } from "../target/target.ts";
import type { AnalysisName, MachineFunction, Property } from "./function.ts";
import type { RelocationModel } from "./hooks.ts";
import type { Instruction } from "./instruction.ts";
import type { MachineModule } from "./module.ts";

export type CodeModel = "tiny" | "small" | "kernel" | "medium" | "large";
export type { RelocationModel };

export interface PassContext<Table extends OptionTable = OptionTable> {
  /** The values of the pass's own options. */
  readonly options: OptionValues<Table>;
  readonly env: Environment;
  readonly cwd: string;
  readonly optLevel: 0 | 1 | 2 | 3;
  /** With the target's defaults applied. */
  readonly codeModel: CodeModel;
  readonly relocationModel: RelocationModel;
  /** `-target-abi`, else the module's, else "". */
  readonly abi: string;
  /** `-disable-gisel-legality-check` is not given. */
  readonly checksLegality: boolean;
  /** Writes a line to stderr. Present only under `-debug`, or `-debug-only` with this pass's name. */
  readonly debug?: (line: string) => void;
  /** A missed-optimization remark, shown if `-pass-remarks-missed` matches the pass's `remarkName`. */
  remark(fn: MachineFunction, message: string, at?: Instruction): void;
  /** Writes to stderr what one of the pass's own options asks to see. */
  show(text: string): void;
  /** A warning of mirlit's own. */
  warn(message: string, fn?: MachineFunction): void;
}

/**
 * Throw it when GlobalISel gives up on a function: `new PassFailure("unable to legalize instruction", instruction)`.
 * The driver appends the instruction and the function's name as LLVM does, and obeys `-global-isel-abort`.
 */
export class PassFailure extends Error {
  readonly instruction: Instruction | undefined;
  /** Lines of explanation, printed after LLVM's message. */
  readonly notes: readonly string[];

  constructor(message: string, instruction?: Instruction, notes: readonly string[] = []) {
    super(message);
    this.instruction = instruction;
    this.notes = notes;
  }
}

interface PassInfo<Table extends OptionTable> {
  /** LLVM's name for it in dumps: `Legalizer`. */
  readonly title: string;
  /** What `-pass-remarks-missed` matches: `gisel-legalize`. */
  readonly remarkName?: string;
  readonly options: Table;
}

/** The driver skips a function that has `failedISel`, and as in LLVM adds `gives` even then. */
export interface FunctionPass<Table extends OptionTable = OptionTable, Seen extends Target = Target>
  extends PassInfo<Table> {
  readonly kind: "function";
  readonly needs: readonly Property[];
  readonly gives: readonly Property[];
  /** What may no longer hold after it, such as `noPhis`. */
  readonly clears?: readonly Property[];
  /** The other analyses are dropped after it. */
  readonly preserves: readonly AnalysisName[];
  /** Called once for a file, to load what the pass needs. Returns what runs on each function. */
  prepare(cx: PassContext<Table>, target: Seen): Promise<(fn: MachineFunction) => void>;
}

/** May add functions, with `module.createFunction`. Later passes run on those too. */
export interface ModulePass<Table extends OptionTable, Seen extends Target> extends PassInfo<Table> {
  readonly kind: "module";
  run(module: MachineModule, cx: PassContext<Table>, target: Seen): Promise<void>;
}

export type Pass<Seen extends Target> = FunctionPass<OptionTable, Seen> | ModulePass<OptionTable, Seen>;
