export type TargetBanks = object;
