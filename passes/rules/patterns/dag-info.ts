// What each record means in a pattern: SDNodes, fragments, instructions, leaves. Each is read once, on first use.
import { memoized } from "../../../support/memoized.ts";
import { Dag, type Int, type Records, TdRecord } from "../../tablegen/index.ts";
import type { TargetDescription } from "../../target/description.ts";
import { type Release, releaseHas } from "../../target/releases.ts";
import type { Constraint, IntegerHead, IntrinsicHead, LeafHead, LeafRole, NodeHead, Operator } from "./heads.ts";
import { describeOperand, readInstruction } from "./instruction-heads.ts";
import { MAX_PATTERN_DEPTH, MAX_RESULTS } from "./limits.ts";
import { type Relation, type TypeRelations, typeRelations } from "./type-relations.ts";
import { type TypeSet, TypeTable } from "./type-sets.ts";

const UNTYPED_LEAVES = new Set(["node", "srcvalue", "zero_reg", "immAllOnesV", "immAllZerosV", "undef_tied_input"]);

/** The RegisterClass or RegClassByHwMode that a record is, or that a RegisterOperand wraps. */
export function registerClassOf(record: TdRecord): TdRecord | undefined {
  if (record.isA("RegisterOperand")) return record.getRecord("RegClass");
  return record.isA("RegisterClass") || record.isA("RegClassByHwMode") ? record : undefined;
}

/** A class to take a bank from. As in LLVM, that of a RegClassByHwMode is its first. */
export function classForBank(record: TdRecord): string | undefined {
  const own = registerClassOf(record);
  return (own?.isA("RegClassByHwMode") ? own.getRecords("Objects").at(0) : own)?.name;
}

export class DagInfo {
  readonly records: Records;
  readonly description: TargetDescription;
  readonly types: TypeTable;
  readonly relations: TypeRelations;
  readonly release: Release;
  #fragmentDepth = 0;

  constructor(records: Records, description: TargetDescription, release: Release) {
    this.release = release;
    this.records = records;
    this.description = description;
    this.types = new TypeTable(records);
    this.relations = typeRelations(this.types);
  }

  readonly integer = memoized((value: Int): IntegerHead => ({ kind: "integer", name: String(value), value }));

  /** Nothing if the record cannot head a dag. */
  readonly operator = memoized((record: TdRecord): Operator | undefined => {
    const { name } = record;
    if (record.isA("Instruction")) return readInstruction(record, this);
    if (record.isA("PatFrags")) return { kind: "fragment", name, record, resultCount: this.#fragmentResults(record) };
    if (record.isA("SDNode")) return this.#node(record);
    if (record.isA("Intrinsic")) return this.#intrinsic(record);
    if (record.isA("SDNodeXForm")) return { kind: "transform", name, record, resultCount: 1 };
    if (record.isA("ComplexPattern")) return { kind: "complex", name, record, resultCount: 1 };
    const isStatement = name === "set" || (name === "implicit" && releaseHas(this.release, "implicitInPatterns"));
    return isStatement ? { kind: name, name, record, resultCount: 0 } : undefined;
  });

  /** What a record means outside parentheses: `imm` is short for `(imm)`. */
  readonly bare = memoized((record: TdRecord): Operator | LeafHead | undefined =>
    record.isA("SDNode") || record.isA("PatFrags") ? this.operator(record) : this.leaf(record),
  );

  /** Nothing if the record cannot be a leaf. */
  readonly leaf = memoized((record: TdRecord): LeafHead | undefined => {
    const { types } = this;
    const registerClass = registerClassOf(record);
    const leaf = (role: LeafRole, namedTypes: TypeSet, bareTypes = namedTypes, operandCount = 1): LeafHead => ({
      kind: "leaf",
      name: record.name,
      record,
      role,
      registerClass: registerClass?.isA("RegisterClass") ? registerClass.name : undefined,
      namedTypes,
      bareTypes,
      operandCount,
    });
    if (registerClass) {
      const held = this.classTypes(registerClass);
      return leaf("registerClass", held, record.isA("RegisterClass") ? types.named("i32") : held);
    }
    if (record.isA("Register")) return leaf("register", types.anyOf(this.registerTypes(record)));
    if (record.isA("SubRegIndex")) return leaf("subRegisterIndex", types.named("i32"));
    if (record.isA("ValueType")) return leaf("valueType", types.of(record), types.named("OtherVT"));
    if (record.isA("CondCode")) return leaf("other", types.named("OtherVT"));
    if (record.isA("ComplexPattern")) {
      return leaf("complex", types.of(record.getRecord("Ty")), undefined, record.getInt("NumOperands"));
    }
    if (record.isA("PointerLikeRegClass")) return leaf("other", types.named("iPTR"));
    if (UNTYPED_LEAVES.has(record.name)) return leaf("other", types.unknown);
    if (!record.isA("Operand")) return undefined;
    const partCount = record.getDag("MIOperandInfo").args.length;
    return leaf("other", types.of(record.getRecord("Type")), undefined, Math.max(1, partCount));
  });

  readonly operand = memoized((record: TdRecord) => describeOperand(record, this));

  readonly classTypes = memoized(
    (record: TdRecord): TypeSet =>
      record.isA("RegClassByHwMode")
        ? this.types.byMode(record, this.classTypes)
        : this.types.anyOf(record.getRecords("RegTypes")),
  );

  /** The ValueType records of all classes that hold the register, those that depend on the mode first. */
  readonly registerTypes = memoized((record: TdRecord): readonly TdRecord[] => {
    const register = this.description.register(record.name);
    const classes = register ? this.description.classesOf(register).filter((each) => !each.isInferred) : [];
    const all = classes.flatMap((each) => this.records.get(each.name).getRecords("RegTypes"));
    const distinct = new Map(all.map((type) => [this.types.of(type).canonical, type]));
    return [...distinct.values()].sort((a, b) => Number(b.isA("HwModeSelect")) - Number(a.isA("HwModeSelect")));
  });

  #fragmentResults(fragment: TdRecord): number {
    if (++this.#fragmentDepth > MAX_PATTERN_DEPTH) {
      throw fragment.error(`'${fragment.name}' nests fragments more than ${MAX_PATTERN_DEPTH} deep`);
    }
    const counts = fragment.getList("Fragments").map((tree) => {
      const operator = tree instanceof Dag ? tree.operator : null;
      if (Array.isArray(operator)) return operator.length;
      return (operator instanceof TdRecord ? this.operator(operator) : undefined)?.resultCount ?? 1;
    });
    this.#fragmentDepth--;
    return Math.max(0, ...counts);
  }

  #node(record: TdRecord): NodeHead {
    const profile = record.getRecord("TypeProfile");
    const properties = record.getRecords("Properties").map((property) => property.name);
    return {
      kind: "node",
      name: record.name,
      record,
      resultCount: resultCountOf(profile),
      operandCount: profile.getInt("NumOperands"),
      constraints: profile.getRecords("Constraints").map((constraint) => this.#constraint(constraint)),
      isCommutative: properties.includes("SDNPCommutative"),
      isAssociative: properties.includes("SDNPAssociative"),
    };
  }

  #constraint(record: TdRecord): Constraint {
    const { types, relations } = this;
    const at = record.getInt("OperandNum");
    const related = (by: string, relate: Relation): Constraint => ({
      kind: "relate",
      at,
      other: record.getInt(by),
      relate,
    });
    if (record.isA("SDTCisVT")) return { kind: "is", at, types: types.of(record.getRecord("VT")) };
    if (record.isA("SDTCisPtrTy")) return { kind: "is", at, types: types.named("iPTR") };
    if (record.isA("SDTCisInt")) return { kind: "restrict", at, restrict: relations.integer };
    if (record.isA("SDTCisFP")) return { kind: "restrict", at, restrict: relations.float };
    if (record.isA("SDTCisVec")) return { kind: "restrict", at, restrict: relations.vector };
    if (record.isA("SDTCisSameAs")) return { kind: "same", at, other: record.getInt("OtherOperandNum") };
    if (record.isA("SDTCVecEltisVT")) return { kind: "elementIs", at, types: types.of(record.getRecord("VT")) };
    if (record.isA("SDTCisVTSmallerThanOp")) {
      return { kind: "namesSmaller", at, other: record.getInt("OtherOperandNum") };
    }
    if (record.isA("SDTCisOpSmallerThanOp")) return related("BigOperandNum", relations.smallerThan);
    if (record.isA("SDTCisEltOfVec")) return related("OtherOpNum", relations.elementOf);
    if (record.isA("SDTCisSubVecOfVec")) return related("OtherOpNum", relations.subvectorOf);
    if (record.isA("SDTCisSameNumEltsAs")) return related("OtherOperandNum", relations.sameCount);
    if (record.isA("SDTCisSameSizeAs")) return related("OtherOperandNum", relations.sameSize);
    throw record.error(`Unrecognized SDTypeConstraint '${record.name}'!`);
  }

  #intrinsic(record: TdRecord): IntrinsicHead {
    const { name } = record;
    const info = this.description.intrinsic(
      record.findString("LLVMName") || `llvm.${name.slice(4).replaceAll("_", ".")}`,
    );
    if (!info) throw record.error(`Intrinsic '${name}' does not start with 'int_'!`);
    const results = record.getRecords("RetTypes");
    const written = [...results, ...record.getRecords("ParamTypes")];
    const overloaded = written.filter(
      (type) => type.getRecord("VT").findBit("isOverloaded") || type.isA("LLVMPartiallyDependentType"),
    );
    const signature = written.map((own) => {
      const index = own.findInt("OverloadIndex") ?? (own.isA("LLVMMatchType") ? own.getInt("Number") : undefined);
      const type = index === undefined ? own : overloaded.at(index);
      if (!type) throw record.error(`'${name}' refers to an overloaded type that it does not have`);
      const isPointer = type.isA("LLVMQualPointerType") || type.isA("LLVMAnyPointerType");
      return { types: this.types.of(type.getRecord("VT")), isPointer };
    });
    const hasChain = info.mayLoad || info.mayStore || info.hasSideEffects;
    const carrier = results.length === 0 ? "intrinsic_void" : hasChain ? "intrinsic_w_chain" : "intrinsic_wo_chain";
    return { kind: "intrinsic", name, record, resultCount: results.length, info, carrier, signature };
  }
}

function resultCountOf(profile: TdRecord): number {
  const count = profile.getInt("NumResults");
  if (count >= 0 && count <= MAX_RESULTS) return count;
  throw profile.error(`NumResults of '${profile.name}' must be from 0 to ${MAX_RESULTS}`);
}
