import type { TargetSemantics } from "mirlit/target";

export default { booleans: { scalar: "one", vector: "one" } } satisfies TargetSemantics;
