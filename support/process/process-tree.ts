// Each program that the runner starts leads a session and a process group of its own.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { sendSignal } from "./system.ts";

interface LiveProcess {
  readonly id: number;
  readonly parent: number;
  readonly session: number;
}

const HAS_PROC = existsSync("/proc/self/stat");

function liveProcesses(): LiveProcess[] {
  return readdirSync("/proc").flatMap((name) => {
    if (!/^\d+$/.test(name)) return [];
    try {
      const stat = readFileSync(`/proc/${name}/stat`, "latin1");
      const [state, parent, , session] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
      return state === "Z" ? [] : [{ id: Number(name), parent: Number(parent), session: Number(session) }];
    } catch {
      return [];
    }
  });
}

/** The living members of these sessions and their descendants. Without /proc, the groups, as negative ids. */
export function processesUnder(leaders: readonly number[]): number[] {
  if (!HAS_PROC) return leaders.map((id) => -id).filter((group) => sendSignal(group, 0));
  const all = leaders.length > 0 ? liveProcesses() : [];
  const found = new Set(leaders);
  for (let size = 0; size < found.size; ) {
    size = found.size;
    for (const { id, parent, session } of all) if (found.has(parent) || found.has(session)) found.add(id);
  }
  return all.map(({ id }) => id).filter((id) => found.has(id));
}

/** The memory that those processes hold. Without /proc, 0. */
export function residentMegabytes(leader: number): number {
  const kilobytes = processesUnder([leader]).map((id) => {
    try {
      return Number(/^VmRSS:\s*(\d+)/m.exec(readFileSync(`/proc/${id}/status`, "latin1"))?.[1] ?? 0);
    } catch {
      return 0;
    }
  });
  return kilobytes.reduce((sum, each) => sum + each, 0) / 1024;
}

export function killTrees(leaders: readonly number[]): void {
  // Stopped first, so that none starts another while the tree is read.
  for (const id of leaders) sendSignal(-id, "SIGSTOP");
  for (const id of [...processesUnder(leaders), ...leaders.map((leader) => -leader)]) sendSignal(id, "SIGKILL");
}
