export type TargetCalls = object;
