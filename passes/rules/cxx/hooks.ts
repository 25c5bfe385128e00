export type TargetConditions = object;
