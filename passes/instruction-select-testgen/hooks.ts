export type TargetExamples = object;
