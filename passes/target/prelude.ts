// Reads a target's .td files. The built-in Target.td includes its generic opcodes from here, so they are listed only once.
import { SourceFile } from "../../support/source.ts";
import { readTableGen } from "../tablegen/index.ts";
import { INSTRUCTION_FLAGS } from "./data.ts";
import { canonicalOpcode, LATER_NAMES } from "./opcode-names.ts";
import { GENERIC_OPCODES } from "./opcodes.ts";

const INCLUDED_AS = "mirlit/generic-opcodes.td";

function genericOpcodesFile(): SourceFile {
  const records = [...Object.keys(GENERIC_OPCODES), ...LATER_NAMES.values()].map((name) => {
    const [operands, ...traits] = GENERIC_OPCODES[canonicalOpcode(name)]!;
    let count = 0;
    const named = (record: string): string => (record === "variable_ops" ? record : `${record}:$op${count++}`);
    const [outs, ins] = operands.split("=").map((side) => side.match(/\w+/g)?.map(named).join(", ") ?? "");
    const flags = INSTRUCTION_FLAGS.filter((flag) => traits.includes(flag)).map((flag) => `, ${flag} = true`);
    return `let OutOperandList = (outs ${outs}), InOperandList = (ins ${ins})${flags.join("")} in def ${name} : GenericInstruction;`;
  });
  return new SourceFile(INCLUDED_AS, records.join("\n"));
}

export const readTarget: typeof readTableGen = (file, includeDirs, options) =>
  readTableGen(file, includeDirs, {
    ...options,
    generated: (name) => (name === INCLUDED_AS ? genericOpcodesFile() : undefined),
  });
