export type { TargetParts } from "../passes/target.ts";
