export type TargetConventions = object;
