// The shape of each export of a hooks module, after the interfaces in `TargetParts`.
import type { Hook } from "../../instruction-select/hooks.ts";
import type { Example, ExampleSubtarget } from "../../instruction-select-testgen/hooks.ts";
import type { CallInstruction, Placement, TargetCalls } from "../../legalizer/libcall/hooks.ts";
import { isType } from "../../legalizer/rules/query.ts";
import type { BooleanContents } from "../../mir/analysis/booleans.ts";
import type { InfoField } from "../../mir/hooks.ts";
import type { Mapping } from "../../regbankselect/hooks.ts";
import type { CxxFunction } from "../../rules/cxx/hooks.ts";
import type { RuntimeRoutine } from "../../semantics/hooks.ts";
import type { Harness, MappedRegister, Processor, Relocation } from "../../semantics/run/hooks.ts";
import type { AssemblyVariant, Scrub } from "../../target/assembly.ts";
import type { SubtargetRequest } from "../../target/subtarget.ts";
import type { TargetParts } from "../plugin.ts";
import { operand } from "./operands.ts";
import {
  anything,
  is,
  list,
  number,
  oneOf,
  opcodeNames,
  optional,
  record,
  returning,
  type Shape,
  table,
  text,
} from "./shapes.ts";

function allOptional<T>(shapes: Readonly<Record<keyof T, Shape>>): Shape {
  const entries = Object.entries<Shape>(shapes).map(([key, shape]) => [key, optional(shape)]);
  return record(Object.fromEntries(entries));
}

const named = (entry: Shape, name?: Shape): Shape => table(optional(entry), name);
const action = returning(anything);
const texts = list(text);
/** A list of names, or one string of them. */
const names: Shape = (value, cx) =>
  typeof value === "string" ? (value.match(/[^\s,]+/g) ?? []) : list(optional(text))(value, cx);
/** C++ text. A number or a boolean stands for its spelling. */
const code: Shape = (value, cx) => (/^(number|bigint|boolean)$/.test(typeof value) ? String(value) : text(value, cx));
const givesText = returning(optional(text));
const givesNumber = returning(optional(number));

const content = oneOf("one", "allOnes", "undefined");
const booleans = allOptional<BooleanContents>({ scalar: content, vector: content });

const placement = record<Placement>({ registers: texts, type: is("a type", isType), isExtendedLate: anything });
const call = record<CallInstruction>({
  opcode: text,
  operands: list((value, cx) => (typeof value === "number" ? value : operand(value, cx))),
});
const calls = record<TargetCalls>({
  frameSetup: optional(text),
  frameDestroy: optional(text),
  place: returning(optional(list(placement))),
  call: returning(call),
  tailCall: optional(returning(optional(call))),
  routineName: optional(givesText),
  alwaysSignExtends: optional(action),
  atomic: optional(action),
});

const complexParts = list((value, cx) => (Array.isArray(value) ? list(operand) : operand)(value, cx));
const complexMatch: Shape = (value, cx) =>
  (typeof value === "function" ? returning(complexParts) : complexParts)(value, cx);
const rendered: Shape = (value, cx) => (value === undefined || typeof value === "bigint" ? value : operand(value, cx));
const hooks = list(
  record<Hook>({
    name: anything,
    opcodes: list(optional(opcodeNames)),
    intrinsic: optional(is("a string or a RegExp", (value) => typeof value === "string" || value instanceof RegExp)),
    select: action,
  }),
);

const whole = is("a whole number", (value) => typeof value === "bigint" || Number.isInteger(value));
const example: Shape = allOptional<Example>({
  type: text,
  bank: text,
  constant: whole,
  immediate: whole,
  opcode: text,
  operands: list((value, cx) => example(value, cx)),
  results: number,
  result: number,
});
const examples = named(returning(optional(list(example))));

const mapped = record<MappedRegister>({
  name: optional(text),
  bytes: number,
  isNanBoxed: anything,
  load: returning(text),
  store: returning(text),
});
const harness = record<Harness>({
  triple: text,
  features: optional(text),
  architecture: text,
  pushedBytes: optional(number),
  registers: list(mapped),
  loop: returning(text),
  pause: returning(text),
});
const relocation = record<Relocation>({
  value: returning(is("a bigint", (value) => typeof value === "bigint")),
  bytes: optional(number),
  fields: optional(list(list(number))),
  isChecked: anything,
});

const regex = is("a regular expression, such as /^end/", (value) => value instanceof RegExp);
const assemblyCut = { skip: regex, end: regex, trailer: regex, names: regex };

export const PART_SHAPES: Readonly<Record<keyof TargetParts, Shape>> = {
  subtargets: allOptional<TargetParts["subtargets"]>({
    complete: returning(optional(allOptional<SubtargetRequest>({ cpu: text, tuneCpu: text, features: text }))),
    adjust: action,
  }),
  conventions: allOptional<TargetParts["conventions"]>({
    dataLayout: givesText,
    relocationModel: givesText,
    fallsBackAtO0: action,
    stackAlignment: givesNumber,
    functionAlignment: givesNumber,
    operandFlags: allOptional({ direct: names, bitmask: names }),
    memoryFlags: names,
    targetIndices: names,
    stackIds: names,
    constantAddressSpace: number,
    dwarfRegister: givesNumber,
    functionInfo: returning(optional(table(allOptional<InfoField>({ initial: anything, implied: anything })))),
    operandComment: action,
    callFrame: record({ setup: names, destroy: names }),
    afterReading: action,
    reservedRegisters: returning(names),
    bankOfClass: givesText,
    problemWith: action,
    vectorIndexBits: givesNumber,
  }),
  conditions: allOptional<TargetParts["conditions"]>({
    definitions: named(code),
    functions: named(record<CxxFunction>({ returns: text, takes: (value, cx) => texts(value ?? [], cx), run: action })),
    enumerations: named(texts),
  }),
  legality: allOptional<TargetParts["legality"]>({
    defineRules: action,
    adjustRules: action,
    intrinsics: named(action),
    otherIntrinsics: oneOf("legal", "unsupported"),
    booleans,
    signBits: named(number, opcodeNames),
    stackPointer: text,
    stackArgumentAlignment: givesNumber,
    prefersSignExtension: action,
    prefersSelects: action,
    allowsMisaligned: action,
    namedRegister: givesNumber,
    calls,
  }),
  banks: allOptional<TargetParts["banks"]>({
    usualBank: givesText,
    mappers: named(returning(optional(allOptional<Mapping>({ banks: anything, finish: action }))), opcodeNames),
    mapsGenericCopies: anything,
  }),
  selection: allOptional<TargetParts["selection"]>({
    complexPatterns: named(returning(optional(complexMatch))),
    renderers: named(returning(rendered)),
    predicates: named(action),
    before: hooks,
    after: hooks,
    classFor: givesText,
    pointerClass: givesText,
    refuses: action,
    begin: action,
    end: action,
  }),
  examples: allOptional<TargetParts["examples"]>({
    complexPatterns: examples,
    leaves: examples,
    subtargets: list(
      record<ExampleSubtarget>({ cpu: text, features: optional(text), attributes: optional(table(text)) }),
    ),
    banks: returning(texts),
    fixedFeatures: names,
    validSubtarget: text,
    canCopy: action,
  }),
  semantics: allOptional<TargetParts["semantics"]>({
    opcodes: named(action, opcodeNames),
    booleans,
    stackPointer: text,
    vectorBanks: names,
    zeroRegisters: names,
    sameAddressSpaces: list(number),
    resultRegisters: returning(optional(texts)),
    routine: returning(
      optional(record<RuntimeRoutine>({ parameters: list(number), returnsFloat: anything, call: action })),
    ),
  }),
  running: allOptional<TargetParts["running"]>({
    harness: returning(optional(harness)),
    processor: returning(optional(allOptional<Processor>({ cpu: text, lacks: text }))),
    distrust: givesText,
    flushesSubnormals: action,
    relocations: named(relocation),
  }),
  assembly: allOptional<TargetParts["assembly"]>({
    ...assemblyCut,
    variants: list(allOptional<AssemblyVariant>({ ...assemblyCut, objectFormats: texts, triples: regex })),
    scrubs: list(
      record<Scrub>({ find: regex, put: text, with: optional(text), without: optional(text), onlyToAgree: anything }),
    ),
    registers: regex,
  }),
};
