export type TargetSemantics = object;
