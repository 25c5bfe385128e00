export type TargetSelection = object;
