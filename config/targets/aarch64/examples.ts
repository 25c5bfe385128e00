// Operands that AArch64's complex patterns accept.
import type { Example, Examples, Opcode, TargetExamples } from "mirlit/target";

const INPUT: Example = {};

const applied = (opcode: Opcode, source: Example, constant: number): Example => ({
  opcode,
  operands: [source, { constant }],
});
const extended = (opcode: Opcode, from: number): Example => ({ opcode, operands: [{ type: `s${from}`, bank: "GPR" }] });
const address = (offset: Example): Example => ({ opcode: "G_PTR_ADD", operands: [INPUT, { type: "s64", ...offset }] });

/** A register index with the shift, then one without. */
function indexed(index: Example, bits: number): Example[] {
  return [...(bits > 8 ? [address(applied("G_SHL", index, Math.log2(bits / 8)))] : []), address(index)];
}

const shifted: Examples = () => [applied("G_SHL", INPUT, 5), applied("G_LSHR", INPUT, 5)];
const unscaled: Examples = () => [address({ constant: -1 })];
const lowHalf: Examples = ({ bits }) => [applied("G_LSHR", INPUT, bits / 2)];

const upperHalf: Examples = ({ kind, count, element }) =>
  kind === "vector"
    ? [{ opcode: "G_UNMERGE_VALUES", results: 2, result: 1, operands: [{ type: `<${2 * count} x ${element.name}>` }] }]
    : [
        {
          opcode: "G_EXTRACT_VECTOR_ELT",
          bank: "FPR",
          operands: [{ type: "<2 x s64>" }, { type: "s64", bank: "GPR", constant: 1 }],
        },
      ];

export default {
  complexPatterns: {
    selectArithImmed: () => [{ constant: 4095 }],
    selectNegArithImmed: () => [{ constant: -4095 }],
    selectArithShiftedRegister: shifted,
    selectLogicalShiftedRegister: shifted,
    selectArithExtendedRegister: ({ bits }) => [
      applied("G_SHL", bits === 64 ? extended("G_SEXT", 32) : applied("G_AND", INPUT, 0xff), 2),
      applied("G_AND", INPUT, 0xff),
    ],
    selectExtractHigh: upperHalf,
    selectAddrModeIndexed: (_, bits) => [address({ constant: (4095 * bits) / 8 })],
    selectAddrModeXRO: (_, bits) => indexed(INPUT, bits),
    selectAddrModeWRO: (_, bits) => indexed(extended("G_SEXT", 32), bits),
    ...Object.fromEntries([8, 16, 32, 64, 128].map((bits) => [`selectAddrModeUnscaled${bits}`, unscaled])),
  },
  leaves: { top16Zero: lowHalf, top32Zero: lowHalf },
  // LLVM's selector gives up on every function that has it.
  fixedFeatures: ["strict-align"],
} satisfies TargetExamples;
