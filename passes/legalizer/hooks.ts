export type TargetLegality = object;
