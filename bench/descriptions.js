// Compares mirlit's descriptions of LLVM's targets with the tables that llvm-tblgen generates.
// Usage: LLVM_BIN=… LLVM_SRC=… node bench/descriptions.js [TARGET…]
import { join } from "node:path";
import { LLVM_SRC, load, TRIPLES, tally, tblgen } from "./target-tools.js";

const words = (text) => text.match(/\S+/g) ?? [];
const sorted = (names) => names.toSorted((a, b) => (a < b ? -1 : 1));
// mirlit numbers anonymous records in its own way.
const plain = (name) => name?.replaceAll(/anonymous_\d+/g, "anonymous");
const between = (text, from, to) => text.slice(text.indexOf(from), text.indexOf(to, text.indexOf(from)));

function setBits(text, width) {
  return (text.match(/0x[\da-f]+/g) ?? []).flatMap((word, index) =>
    Array.from(BigInt(word).toString(2))
      .reverse()
      .flatMap((bit, place) => (bit === "1" ? [index * width + place] : [])),
  );
}

/** The entries of the -register-info-debug listing of one kind, as a name and its `Key: value` lines. */
function listed(text, kind) {
  return Array.from(text.matchAll(new RegExp(`^${kind} (\\w+):\\n((?:\\t.*\\n)*)`, "gm")), ([, name, body]) => ({
    name,
    body,
    field: (key) => new RegExp(`\\t${key}:(.*)`).exec(body)[1],
  }));
}

function* registers(text, description) {
  for (const [index, { name, body }] of listed(text, "Register").entries()) {
    const ours = description.registerById(index + 1);
    const parts = Array.from(body.matchAll(/SubReg (\w+) = (\w+)/g), (match) => match.slice(1));
    yield [name, [ours?.name, Object.entries(ours?.subRegisters ?? {})], [name, parts]];
  }
  for (const [, name, mask] of text.matchAll(/uint32_t (\w+)_RegMask\[\] = (.*)/g)) {
    const ours = description.registerMask(name)?.preserved;
    yield [name, ours, setBits(mask, 32).map((id) => description.registerById(id)?.name)];
  }
}

function* indices(text, description) {
  const table = between(text, "::composeSubRegIndicesImpl", "\n}");
  const rowOf = /RowMap\[\d+\] = \{([^}]*)/.exec(table)?.[1].match(/\d+/g);
  const rows = Array.from(table.matchAll(/^ {4}\{ (.*), \},$/gm), ([, row]) =>
    row.replaceAll(/\w+::/g, "").split(", "),
  );
  for (const [index, { name, field }] of listed(text, "SubRegIndex").entries()) {
    const ours = description.subRegisterIndexById(index + 1);
    const range = ["Size", "Offset"].map((key) => (Number(/Default:(\d+)/.exec(field(key))[1]) << 16) >> 16);
    // LLVM merges rows that do not conflict, so only the compositions that exist can be compared.
    const composed = Object.keys(ours?.composed ?? {}).map(
      (inner) => rows[rowOf?.[index] ?? 0][description.subRegisterIndex(inner).id - 1],
    );
    yield [
      name,
      [ours?.name, ours?.size[0], ours?.offset[0], Object.values(ours?.composed ?? {})],
      [name, ...range, composed],
    ];
  }
}

function* classes(text, description) {
  const all = listed(text, "RegisterClass");
  const types = new Map(
    Array.from(between(text, "VTLists[] =", "};").matchAll(/\/\* (\d+) \*\/ (.*)/g), (m) => [Number(m[1]), m[2]]),
  );
  const typeList = [...types.values()].join(" ").match(/(?<=MVT::)\w+/g);
  const infos = Array.from(
    between(text, "RegClassInfos[] =", "};").matchAll(/\{ (\d+), (\d+), (\d+), \/\*VTLists\+\*\/(\d+)/g),
  );
  const withIndex = between(text, "::getSubClassWithSubReg", "\n}").split("{\t//").slice(1);
  const masks = Array.from(text.matchAll(/SubClassMask\[\] = \{\n([^}]*)/g), (match) => match[1]);
  for (const [id, { name, field }] of all.entries()) {
    const ours = description.registerClasses[id];
    yield [`${name} (${id})`, plain(ours?.name), plain(name)];
    if (!ours) continue;
    yield [`${name} members`, sorted(ours.members), sorted(words(field("Regs")))];
    yield [`${name} allocatable`, ours.isAllocatable, field("Allocatable").trim() === "1"];
    yield [
      `${name} subclasses`,
      ours.subClasses.map((each) => plain(description.classById(each).name)),
      words(plain(field("SubClasses"))),
    ];
    for (const mode of description.data.hardwareModes.keys()) {
      const [size, spill, alignment, start] = infos[mode * all.length + id].slice(1).map(Number);
      const mine = [ours.size, ours.spillSize, ours.spillAlignment, ours.valueTypes].map(
        (each) => each[mode] ?? each[0],
      );
      const names = typeList
        .slice(start, typeList.indexOf("Other", start))
        .map((type) => type.replace("Untyped", "untyped"));
      const isSpelledAlike = mine[3].every((type) => !/^p\d/.test(type));
      yield [`${name} in mode ${mode}`, mine, [size, spill, alignment, isSpelledAlike ? names : mine[3]]];
    }
    const narrowed = Array.from(withIndex[id]?.matchAll(/([1-9]\d*),\t\/\/ (\w+) ->/g) ?? [], (match) => [
      match[2],
      match[1] - 1,
    ]);
    yield [`${name} with sub-registers`, Object.entries(ours.subClassWithSubRegister), narrowed];
    const wider = Array.from(
      masks[id].matchAll(/^(.*)\/\/ (\w+)$/gm),
      (match) => `${match[2]}:${setBits(match[1], 32).join()}`,
    );
    const ourWider = Object.entries(ours.superRegisterClasses).map(([index, ids]) => `${index}:${ids.join()}`);
    yield [`${name} super-register classes`, sorted(ourWider), sorted(wider)];
  }
  yield ["count", description.registerClasses.length, all.length];
}

function* banks(text, description) {
  const sizes = between(text, "::Sizes[] =", "};")
    .match(/\d+(?=,)/g)
    .map(Number);
  for (const [id, [, name, body]] of Array.from(
    text.matchAll(/uint32_t (\w+)CoverageData\[\] = \{([^}]*)/g),
  ).entries()) {
    const ours = description.banks[id];
    const covered = Array.from(body.matchAll(/(\w+)RegClassID/g), (match) => plain(match[1]));
    const names = ours.classes.map((each) => plain(description.classById(each).name));
    yield [name, [ours.recordName, ours.size[0], sorted(names)], [name, sizes[id], sorted(covered)]];
  }
}

const FLAGS = {
  Variadic: "isVariadic",
  MayLoad: "mayLoad",
  MayStore: "mayStore",
  MayRaiseFPException: "mayRaiseFPException",
  UnmodeledSideEffects: "hasSideEffects",
  ...Object.fromEntries(
    [
      "Pseudo",
      "Meta",
      "Return",
      "Branch",
      "IndirectBranch",
      "Barrier",
      "Call",
      "Terminator",
      "Commutable",
      "Convergent",
      "Predicable",
    ].map((flag) => [flag, `is${flag}`]),
  ),
};

function* instructions(text, description) {
  const operands = Array.from(
    between(text, "}, {\n", "}, {\n    /* 0 */\n").matchAll(/\{ ([\w:-]+), ([^,]*), \w+::(\w+), (.*?) \}/g),
  );
  const implicit = new Map(
    Array.from(text.matchAll(/\/\* (\d+) \*\/ (\w+::.*)/g), (match) => [match[1], match[2].match(/(?<=::)\w+/g)]),
  );
  const rows =
    /\{ (\d+),\t(\d+),\t(\d+),\t\d+,\t\d+,\t(\d+),\t(\d+),\t(\d+),\t\w+ \+ (\d+),\t(.*?), 0x(\w+)ULL \}, +\/\/ Inst #\d+ = (\w+)/g;
  for (const match of text.matchAll(rows)) {
    const [id, count, defCount, uses, defs, first] = match.slice(1, 7).map(Number);
    const [start, flags, targetFlags, name] = match.slice(7);
    const info = description.instruction(name);
    const registers = implicit.get(start) ?? [];
    const theirs = {
      id: info?.namespace === "TargetOpcode" ? info.id : id,
      defCount,
      operands: operands
        .slice(first, first + count)
        .map(([, registerClass, , type, constraint]) => [
          /(\w+)RegClassID/.exec(registerClass)?.[1],
          type,
          /TIED_TO\((\d+)/.exec(constraint)?.[1],
          constraint.includes("EARLY_CLOBBER"),
        ]),
      implicit: [registers.slice(0, uses), registers.slice(uses, uses + defs)],
      flags: Object.keys(FLAGS).filter((flag) => flags.includes(`MCID::${flag})`)),
      targetFlags,
    };
    const ours = info && {
      id: info.id,
      defCount: info.defCount,
      operands: info.operands.map((each) => [
        each.registerClass,
        each.operandType,
        each.tiedTo?.toString(),
        !!each.isEarlyClobber,
      ]),
      implicit: [info.implicitUses, info.implicitDefs],
      flags: Object.keys(FLAGS).filter((flag) => info.flags[FLAGS[flag]]),
      targetFlags: info.targetFlags ?? "0",
    };
    const key =
      Object.keys(theirs).find((each) => JSON.stringify(ours?.[each]) !== JSON.stringify(theirs[each])) ?? "id";
    yield [`${name} ${key}`, ours?.[key], theirs[key]];
  }
}

function* subtargets(text, { data }) {
  const records = between(text, "enum {", "NumSubtargetFeatures").match(/\w+(?= = )/g);
  const spelling = new Map(data.features.map((feature) => [feature.recordName, feature.name]));
  const named = (mask) => sorted(setBits(mask, 64).map((bit) => spelling.get(records[bit])));
  const once = (names = []) => sorted([...new Set(names)]);
  for (const [, name, record, mask] of text.matchAll(/^ {2}\{ "(.*?)", ".*", \w+::(\w+), (\{.*)/gm)) {
    const ours = data.features.find((feature) => feature.name === name);
    const [, field, value] = new RegExp(`Bits\\[\\w+::${record}\\].*\\) (\\S*) = (.*);`).exec(text) ?? [];
    yield [name, [ours?.field, ours?.value, once(ours?.implies)], [field, value, named(mask)]];
  }
  for (const [, name, mask, tuning] of text.matchAll(/^ \{ "(.*?)", (\{.*?\} \} \}), (\{.*?\} \} \})/gm)) {
    const ours = data.processors.find((processor) => processor.name === name);
    yield [name, [once(ours?.features), once(ours?.tuneFeatures)], [named(mask), named(tuning)]];
  }
}

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(TRIPLES)) {
  const { description } = await load(TRIPLES[name], { llvmSrc: LLVM_SRC });
  const td = join(LLVM_SRC, "lib/Target", name, `${name}.td`);
  const generate = (what, ...flags) => tblgen(td, [`-gen-${what}`, ...flags], `${name}.${what}`);
  const registerInfo = generate("register-info", "-register-info-debug");
  tally(`${name} registers and masks`, registers(registerInfo, description));
  tally(`${name} sub-register indices`, indices(registerInfo, description));
  tally(`${name} facts about classes`, classes(registerInfo, description));
  tally(`${name} banks`, banks(generate("register-bank"), description));
  tally(`${name} instructions`, instructions(generate("instr-info"), description));
  tally(`${name} features and processors`, subtargets(generate("subtarget"), description));
}
