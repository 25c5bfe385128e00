// What machine code needs to know of the embedded LLVM IR module. The rest is carried through as text.
import type { DataLayout } from "./data-layout.ts";
import type { MetadataTable } from "./metadata.ts";
import type { TypeReader } from "./types.ts";

export type IrType =
  | { readonly kind: "integer" | "float"; readonly bits: number }
  | { readonly kind: "pointer"; readonly addressSpace: number }
  | { readonly kind: "array" | "vector"; readonly count: number; readonly element: IrType }
  | { readonly kind: "struct"; readonly packed: boolean; readonly fields: readonly IrType[] }
  /** void, a function, an opaque struct and the like. */
  | { readonly kind: "unsized" };

export interface Metadata {
  /** As an operand prints: `!12`, `!DIExpression()`. */
  readonly reference: string;
  /** `DILocation`, `DIExpression` and so on; `tuple` for `!{…}`. */
  readonly kind: string;
  /** The text between its brackets. */
  readonly content: string;
}

/** An argument, an instruction's result or a basic block. */
export interface IrLocal {
  /** A number for one that has no name. */
  readonly name: string | number;
  /** Absent for a value that is no pointer. */
  readonly addressSpace?: number;
  readonly isAlloca?: boolean;
  /** What the last load or store through it moves. */
  readonly accessedType?: IrType;
}

interface IrSymbol {
  /** A number for one that has no name. */
  readonly name: string | number;
  /** `external`, `internal`, `private`, `extern_weak`, `weak_odr` and so on. */
  readonly linkage: string;
  readonly visibility: "default" | "hidden" | "protected";
  readonly dllStorage?: "dllimport" | "dllexport";
  /** Stated, or implied by linkage or visibility. */
  readonly isDsoLocal: boolean;
  readonly isDeclaration: boolean;
  readonly addressSpace: number;
  /** Only when stated. */
  readonly align?: number;
  readonly section?: string;
  readonly threadLocal?: "generaldynamic" | "localdynamic" | "initialexec" | "localexec";
  /** Keywords map to "". Groups are resolved. */
  readonly attributes: ReadonlyMap<string, string>;
}

export interface IrVariable extends IrSymbol {
  readonly kind: "variable" | "alias" | "ifunc";
  readonly valueType: IrType;
  readonly isConstant: boolean;
  /** Has `sanitize_memtag`. */
  readonly isTagged: boolean;
  readonly codeModel?: string;
}

export interface IrFunction extends IrSymbol {
  readonly kind: "function";
  /** `ccc`, `fastcc`, `amdgpu_kernel` and so on. */
  readonly callingConvention: string;
  readonly isVariadic: boolean;
  readonly returnType: IrType;
  /** The words ahead of its name, among which are the attributes of its result. */
  readonly returnAttributes: ReadonlySet<string>;
  /** The words of all its parameters, such as `byval`. */
  readonly parameterAttributes: ReadonlySet<string>;
  readonly values: ReadonlyMap<string | number, IrLocal>;
  readonly blocks: ReadonlyMap<string | number, IrLocal>;
  /** The name of the routine that unwinds it. */
  readonly personality?: string;
  /** Its `!dbg`. */
  readonly subprogram?: Metadata;
}

export type IrGlobal = IrVariable | IrFunction;

export interface StubAttributes {
  readonly keywords: readonly string[];
  readonly strings: ReadonlyMap<string, string>;
  /** Printed after the parameters, not as a numbered group. */
  readonly isInline?: boolean;
}

export interface IrModule {
  readonly triple: string;
  readonly dataLayout: DataLayout;
  readonly globals: ReadonlyMap<string | number, IrGlobal>;
  readonly metadata: MetadataTable;
  readonly types: TypeReader;
  /** Entries of `!llvm.module.flags`, with each value as written: `i32 1`. */
  readonly flags: ReadonlyMap<string, string>;
  /** The names of its named metadata: `llvm.dbg.cu`. */
  readonly namedMetadata: ReadonlySet<string>;
  /** Adds `define void @name() { entry: unreachable }`, as for a machine function that has no IR. */
  defineStub(name: string, attributes?: StubAttributes): IrFunction;
  /** The same function, without adding it. */
  describeStub(name: string, attributes?: StubAttributes): IrFunction;
  /** `keepsLayout`: with the data layout that was read, if there was one, and not the target's. */
  print(keepsLayout: boolean): string;
}
