// What the import of every pattern of one target shares.
import { memoized } from "../../../support/memoized.ts";
import type { TdRecord } from "../../tablegen/index.ts";
import type { TargetDescription } from "../../target/description.ts";
import { canonicalOpcode, type Opcode } from "../../target/opcode-names.ts";
import { type ReleaseTrait, releaseHas } from "../../target/releases.ts";
import type { DagInfo } from "../patterns/dag-info.ts";
import type { InstructionHead } from "../patterns/heads.ts";
import { Inference } from "../patterns/infer.ts";
import { parseTree } from "../patterns/parse.ts";
import type { PatternNode } from "../patterns/tree.ts";
import type { Emitter } from "../rule.ts";
import { type ClassQueries, classQueries } from "./register-classes.ts";

/** A GINodeEquiv: the generic opcode that stands for an SDNode, and the ones that replace it in special cases. */
export interface NodeEquivalent {
  readonly opcode: Opcode;
  readonly ifFloat: Opcode | undefined;
  readonly ifConvergent: Opcode | undefined;
  readonly ifSignExtend: Opcode | undefined;
  readonly ifZeroExtend: Opcode | undefined;
  readonly ifFloatExtend: Opcode | undefined;
  readonly ifFloatTruncate: Opcode | undefined;
  /** From CheckMMOIsAtomic and CheckMMOIsNonAtomic. `undefined` if neither is set. */
  readonly isAtomic: boolean | undefined;
}

export type OperandKind = "pointer" | "immediate" | "value";

export interface ImportContext {
  readonly dagInfo: DagInfo;
  readonly description: TargetDescription;
  readonly classes: ClassQueries;
  readonly has: (trait: ReleaseTrait) => boolean;
  readonly typesHaveKinds: boolean;
  /** These three are keyed by the name of the SelectionDAG record. */
  readonly nodes: ReadonlyMap<string, NodeEquivalent>;
  readonly complexMatchers: ReadonlyMap<string, TdRecord>;
  readonly renderers: ReadonlyMap<string, TdRecord>;
  /** What the operand types of a generic opcode say of its results and inputs. */
  readonly genericOperands: (opcode: Opcode) => Record<"results" | "inputs", readonly OperandKind[]>;
  /** The trees of an OperandWithDefaultOps. */
  readonly defaultsOf: (operand: TdRecord) => readonly PatternNode[];
}

function readEquivalent(record: TdRecord): NodeEquivalent {
  const variant = (field: string) => record.findRecord(field)?.name as Opcode | undefined;
  return {
    opcode: canonicalOpcode(record.getRecord("I").name),
    ifFloat: variant("IfFloatingPoint"),
    ifConvergent: variant("IfConvergent"),
    ifSignExtend: variant("IfSignExtend"),
    ifZeroExtend: variant("IfZeroExtend"),
    ifFloatExtend: variant("IfFPExtend"),
    ifFloatTruncate: variant("IfFPTrunc"),
    isAtomic: record.findBit("CheckMMOIsNonAtomic") ? false : record.findBit("CheckMMOIsAtomic") || undefined,
  };
}

export function importContext(dagInfo: DagInfo, { release, typesHaveKinds = false }: Emitter): ImportContext {
  const { records, description } = dagInfo;
  const byEquivalent = (className: string): Map<string, TdRecord> =>
    new Map(records.derivedFrom(className).map((record) => [record.getRecord("SelDAGEquivalent").name, record]));
  return {
    dagInfo,
    description,
    classes: classQueries(dagInfo),
    has: (trait) => releaseHas(release, trait),
    typesHaveKinds,
    nodes: new Map(
      records.derivedFrom("GINodeEquiv").map((record) => [record.getRecord("Node").name, readEquivalent(record)]),
    ),
    complexMatchers: byEquivalent("GIComplexPatternEquiv"),
    renderers: byEquivalent("GISDNodeXFormEquiv"),
    genericOperands: memoized((opcode: Opcode) => {
      const { operands, defCount } = dagInfo.operator(records.get(opcode)) as InstructionHead;
      const kinds = operands.map(({ record }): OperandKind => {
        if (!record.isA("TypedOperand")) return "value";
        return record.findBit("IsPointer") ? "pointer" : record.findBit("IsImmediate") ? "immediate" : "value";
      });
      return { results: kinds.slice(0, defCount), inputs: kinds.slice(defCount) };
    }),
    defaultsOf: memoized((operand: TdRecord) => {
      const { args, names } = operand.getDag("DefaultOps");
      const trees = args.map((arg, index) => parseTree(dagInfo, operand, "result", arg, names[index]));
      new Inference(dagInfo, operand).inferTypes(trees, new Map());
      return trees;
    }),
  };
}
