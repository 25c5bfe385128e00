import type { MachineFunction } from "../function.ts";

export function verify(_fn: MachineFunction, _banner?: string): { count: number; report: string } {
  return { count: 0, report: "" };
}
