// A pattern's source tree becomes the matchers of a rule.

import type { TdRecord } from "../../tablegen/index.ts";
import { type Opcode, opcodeSet } from "../../target/opcode-names.ts";
import type { InstructionCheck, OperandCheck, OperandPlace } from "../matchers.ts";
import { classForBank } from "../patterns/dag-info.ts";
import { type IntrinsicHead, isOperator, isSplat, type LeafHead } from "../patterns/heads.ts";
import type { PatternNode, PredicateUse } from "../patterns/tree.ts";
import { isPointerSized, lowLevelType, scalarOf, type ValueType } from "../patterns/value-types.ts";
import type { ImportContext, NodeEquivalent, OperandKind } from "./context.ts";
import { equivalentOf, opcodeFor } from "./opcodes.ts";
import { memoryChecks } from "./predicate-checks.ts";
import { skip } from "./skip.ts";

export interface MutableMatcher {
  readonly opcodes: readonly Opcode[];
  readonly variadic: boolean;
  readonly checks: InstructionCheck[];
  readonly operands: OperandCheck[][];
}

/** A part of what a complex pattern yields, as `$base` is in `(addr $base, $offset)`. */
export interface ComplexPart {
  readonly from: OperandPlace;
  readonly part: number;
}

/** The last operand of these opcodes is the node's own value, not one of its children. */
const VALUE_OPCODES = opcodeSet("G_CONSTANT G_FCONSTANT G_FRAME_INDEX");
/** Their node may name the width to saturate at. In MIR that is the result's. */
const SATURATING_OPCODES = opcodeSet("G_FPTOSI_SAT G_FPTOUI_SAT");
const SPLAT_OPCODES: readonly Opcode[] = ["G_BUILD_VECTOR", "G_BUILD_VECTOR_TRUNC"];
const NOT_ATOMIC: InstructionCheck = { kind: "ordering", relation: "is", ordering: "not_atomic" };
const ATOMIC: InstructionCheck = { kind: "ordering", relation: "atLeast", ordering: "unordered" };

export class SourceMatch {
  readonly instructions: MutableMatcher[] = [];
  /** The pattern's name for each of those, or "". */
  readonly instructionNames: string[] = [];
  /** Where each name first appears. */
  readonly operands = new Map<string, OperandPlace>();
  readonly complexParts = new Map<string, ComplexPart>();
  readonly physicalInputs = new Map<string, OperandPlace>();
  /** By scope, the operands that a predicate's code reads. */
  readonly #arguments = new Map<number, (OperandPlace | undefined)[]>();
  readonly #cx: ImportContext;
  readonly #mode: number;

  constructor(cx: ImportContext, root: PatternNode, mode: number, throughCopies: boolean) {
    this.#cx = cx;
    this.#mode = mode;
    this.#matchInstruction(root, throughCopies);
  }

  #begin(node: PatternNode, opcodes: readonly Opcode[], variadic: boolean): MutableMatcher {
    const instruction: MutableMatcher = { opcodes, variadic, checks: [], operands: [] };
    this.instructions.push(instruction);
    this.instructionNames.push(node.name);
    return instruction;
  }

  #matchInstruction(node: PatternNode, inherited: boolean): void {
    const { head } = node;
    const equivalent = equivalentOf(this.#cx, node);
    if (!equivalent && head.kind !== "integer") skip(`${head.name} has no generic opcode (no GINodeEquiv)`);
    const opcode = equivalent ? opcodeFor(node, equivalent, this.#mode) : "G_CONSTANT";
    const id = this.instructions.length;
    const { checks, operands } = this.#begin(node, [opcode], false);
    const { results } = this.#cx.genericOperands(opcode);

    for (let result = 0; result < node.types.length; result++) {
      operands.push([this.#typeCheck(node, result, results[result] === "pointer", opcode)]);
    }
    for (const use of node.predicates) this.#addPredicate(checks, use, equivalent);
    if (equivalent?.isAtomic !== undefined) {
      checks.splice(
        this.#cx.has("checksAtomicityFirst") ? 0 : checks.length,
        0,
        equivalent.isAtomic ? ATOMIC : NOT_ATOMIC,
      );
    }

    if (head.kind === "integer") operands.push([{ kind: "literal", value: head.name }]);
    else if (VALUE_OPCODES.has(opcode)) operands.push([]);
    else if (opcode === "G_BLOCK_ADDR" && this.#cx.has("matchesBlockAddress")) {
      this.operands.set(node.name, { instruction: id, operand: operands.push([]) - 1 });
    } else this.#matchInputs(node, id, node.ignoresCopies ?? inherited);
  }

  #matchInputs(node: PatternNode, id: number, throughCopies: boolean): void {
    const { head } = node;
    const { opcodes, operands } = this.instructions[id];
    const { inputs } = this.#cx.genericOperands(opcodes[0]);
    const comparison = comparisonOf(node, opcodes[0]);
    if (comparison) operands.push([comparison]);
    if (head.kind === "intrinsic") operands.push([{ kind: "intrinsic", record: head.name, name: head.info.name }]);
    for (const [index, child] of (comparison
      ? node.children.slice(0, -1)
      : this.#inputsOf(node, opcodes[0])
    ).entries()) {
      const kind = head.kind === "intrinsic" ? parameterKind(head, index) : (inputs[index] ?? "value");
      const place = { instruction: id, operand: operands.push([]) - 1 };
      this.#matchOperand(child, place, kind, throughCopies);
    }
  }

  /** The node's children as the generic instruction has them. */
  #inputsOf(node: PatternNode, opcode: Opcode): readonly PatternNode[] {
    const { head, children } = node;
    const isAtomicStore = opcode === "G_STORE" && equivalentOf(this.#cx, node)?.isAtomic;
    if (isAtomicStore && this.#cx.has("atomicStoreAddressFirst")) return children.toReversed();
    if (!SATURATING_OPCODES.has(opcode) || children.length < 2) return children;
    const [value, { head: bound }] = children;
    const width = bound.kind === "leaf" && bound.role === "valueType" && this.#widthOf(bound);
    return width === scalarOf(this.#typeOf(node)).size
      ? [value]
      : skip(`${head.name} saturates at another width than its result's`);
  }

  #widthOf({ record }: LeafHead): number {
    return scalarOf(this.#cx.dagInfo.types.valueType(record)).size;
  }

  #addPredicate(checks: InstructionCheck[], { predicate, scope }: PredicateUse, equivalent?: NodeEquivalent): void {
    if (predicate.immediate) return void checks.push({ kind: "constantPredicate", predicate: predicate.immediate });
    const memory = memoryChecks(predicate, equivalent, this.#cx.dagInfo.types);
    if (memory) checks.push(...memory);
    for (const count of predicate.useCounts) checks.push({ kind: "uses", count });
    if (predicate.code) {
      const operands: (OperandPlace | undefined)[] = [];
      if (scope !== 0) this.#arguments.set(scope, operands);
      checks.push({ kind: "code", predicate: predicate.code, operands });
    } else if (!memory && predicate.useCounts.length === 0) {
      skip(`the predicate of ${predicate.name} has no GISelPredicateCode`);
    }
  }

  #matchOperand(node: PatternNode, place: OperandPlace, kind: OperandKind, throughCopies: boolean): void {
    const { head } = node;
    const { opcodes, operands } = this.instructions[place.instruction];
    const checks = operands[place.operand];
    const earlier = this.#define(node, place);
    if (earlier) return void checks.push({ kind: "same", as: earlier, throughCopies });
    if (node.types.length !== 1) skip(`the operand ${head.name} has ${node.types.length} results, not one`);
    const bare = this.#nonRegisterChecks(node);
    if (bare) return void checks.push(...bare);

    if (kind !== "immediate") checks.push(this.#typeCheck(node, 0, kind === "pointer", opcodes[0]));
    const readers = node.argumentOf && this.#arguments.get(node.argumentOf.scope);
    if (readers && node.argumentOf) readers[node.argumentOf.index] = place;

    if (head.kind === "complex") {
      checks.push(this.#complexCheck(head.record));
      this.#defineParts(node, place);
    } else if (isOperator(head)) {
      checks.push({ kind: "definedBy", instruction: this.instructions.length, throughCopies });
      this.#matchInstruction(node, throughCopies);
    } else if (node.predicates.length > 0) {
      for (const { predicate } of node.predicates) {
        if (!predicate.leafCode) skip(`the predicate of ${predicate.name} has no GISelLeafPredicateCode`);
        checks.push({ kind: "leafCode", predicate: predicate.leafCode });
      }
    } else if (head.kind === "integer") {
      checks.push({ kind: kind === "immediate" ? "literal" : "constant", value: head.name });
    } else if (head.kind === "placeholder") {
      skip(`the operand $${node.name} has neither a class nor a type before its name`);
    } else if (isSplat(head)) {
      checks.push({ kind: "definedBy", instruction: this.instructions.length, throughCopies });
      const splat = this.#begin(node, SPLAT_OPCODES, true);
      splat.operands.push([this.#typeCheck(node, 0, false)]);
      splat.checks.push({ kind: "splat", of: head.name === "immAllOnesV" ? "ones" : "zeros" });
    } else {
      const check = this.#leafCheck(node, head);
      if (check) checks.push(check);
    }
  }

  /** Notes where the node's name appears, and gives the place where it appeared before. */
  #define({ head, name, children }: PatternNode, place: OperandPlace): OperandPlace | undefined {
    if (name === "" && head.kind === "leaf" && head.role === "register") {
      if (!this.physicalInputs.has(head.name)) this.physicalInputs.set(head.name, place);
      return undefined;
    }
    // Two uses of a complex pattern with the same parts are one operand.
    const key = head.kind === "complex" ? [head.name, ...children.map((child) => child.name)].join(":") : name;
    if (key === "") return undefined;
    const earlier = this.operands.get(key);
    if (!earlier) this.operands.set(key, place);
    return earlier;
  }

  #defineParts({ children }: PatternNode, from: OperandPlace): void {
    for (const [part, { name }] of children.entries()) {
      const earlier = this.complexParts.get(name);
      if (!earlier) this.complexParts.set(name, { from, part });
      else if (earlier.from !== from) skip(`$${name} is a part of two different complex operands`);
    }
  }

  #nonRegisterChecks({ head, name, predicates }: PatternNode): OperandCheck[] | undefined {
    if (head.name === "bb") return [{ kind: "block" }];
    if (head.name === "timm") {
      const tests = predicates.flatMap(({ predicate }) => predicate.immediate ?? []);
      return [{ kind: "immediate" }, ...tests.map((predicate) => ({ kind: "immediatePredicate", predicate }) as const)];
    }
    if (head.kind !== "leaf" || head.role !== "valueType" || name !== "") return undefined;
    return this.#cx.has("matchesTypeOperands") ? [{ kind: "literal", value: String(this.#widthOf(head)) }] : undefined;
  }

  #leafCheck(node: PatternNode, head: LeafHead): OperandCheck | undefined {
    if (head.role === "registerClass") {
      return {
        kind: "bank",
        registerClass: classForBank(head.record) ?? skip(`${head.name} has no class in any mode`),
      };
    }
    if (head.role === "register") {
      const registerClass = this.#cx.classes.ofRegister(head.name, this.#typeOf(node));
      return { kind: "bank", registerClass: registerClass ?? skip(`${head.name} is in no fitting class`) };
    }
    if (head.role === "complex") return this.#complexCheck(head.record);
    if (head.role === "valueType" || head.name === "srcvalue") return undefined;
    skip(`${head.name} cannot be matched as an operand`);
  }

  #complexCheck(pattern: TdRecord): OperandCheck {
    const record = this.#cx.complexMatchers.get(pattern.name);
    if (!record) skip(`the ComplexPattern ${pattern.name} has no GIComplexPatternEquiv`);
    const [matcher, results] = [record.getString("MatcherFn"), pattern.getInt("NumOperands")];
    return { kind: "complex", pattern: pattern.name, record: record.name, matcher, results };
  }

  #typeOf(node: PatternNode, result = 0): ValueType {
    return node.types[result].inMode(this.#mode)[0];
  }

  /** SelectionDAG writes pointers as integers, so the opcode has to say where one is meant. */
  #typeCheck(node: PatternNode, result: number, isPointer: boolean, user?: Opcode): OperandCheck {
    const type = this.#typeOf(node, result);
    if (isPointer && isPointerSized(type)) return { kind: "pointer" };
    const { typesHaveKinds, dagInfo } = this.#cx;
    const withKind = typesHaveKinds && !(user && dagInfo.records.get(user).findBit("GISelMatchGenericTypes"));
    const lowLevel =
      lowLevelType(type, withKind) ?? skip(`${node.head.name} has the type ${type.name}, which GlobalISel lacks`);
    if (isPointer) return { kind: "pointer", bits: type.size };
    const { addressSpace } = node.types[result];
    return addressSpace === undefined
      ? { kind: "type", type: lowLevel }
      : { kind: "pointer", bits: type.size, addressSpace };
  }
}

function parameterKind({ info, signature, resultCount }: IntrinsicHead, index: number): OperandKind {
  if (info.immediateParameters.includes(index)) return "immediate";
  return signature[resultCount + index].isPointer ? "pointer" : "value";
}

/** `setcc` has its condition last, and the generic compares have it first. */
function comparisonOf({ children }: PatternNode, opcode: Opcode): OperandCheck | undefined {
  const head = children.at(-1)?.head;
  if ((opcode !== "G_ICMP" && opcode !== "G_FCMP") || !head || isOperator(head)) return undefined;
  if (head.kind !== "leaf" || !head.record.isA("CondCode")) skip(`the condition ${head.name} is not a CondCode`);
  const float = opcode === "G_FCMP";
  const name = head.record.getString(float ? "FCmpPredicate" : "ICmpPredicate");
  if (name === "") skip(`${head.name} has no predicate for ${opcode}`);
  return { kind: "comparison", float, predicate: name.replace(/^[FI]CMP_/, "").toLowerCase() };
}
