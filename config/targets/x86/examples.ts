import type { TargetExamples } from "mirlit/target";

export default {
  complexPatterns: {
    selectAddr: ({ bits }) => [{ opcode: "G_PTR_ADD", operands: [{}, { type: `s${bits}`, constant: 64 }] }],
  },
  fixedFeatures: ["16bit-mode", "32bit-mode", "64bit-mode"],
} satisfies TargetExamples;
