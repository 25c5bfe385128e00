import type { TargetSemantics } from "../../../passes/equiv/hooks.ts";

export default { booleans: { scalar: "one", vector: "one" } } satisfies TargetSemantics;
