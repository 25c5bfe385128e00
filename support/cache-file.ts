// Files in the user's cache folder. Each starts with a CRC-32. A cache only saves time, so no failure here is an error.
import { lstatSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { devNull, homedir, platform } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { crc32 } from "node:zlib";
import { makeFolder } from "./files.ts";
import { MAX_CACHE_BYTES } from "./limits.ts";
import { replaceFile } from "./replace-file.ts";
import type { Environment } from "./tool.ts";

export const CACHE_SUFFIX = ".mirlit-cache";

const CHECKSUM_SIZE = 4;

function cacheFolder(env: Environment): string {
  if (env.MIRLIT_CACHE) return env.MIRLIT_CACHE;
  // The XDG specification calls a relative path invalid.
  const base = [env.XDG_CACHE_HOME, env.LOCALAPPDATA].find((path) => path && isAbsolute(path));
  const inHome = platform() === "darwin" ? "Library/Caches" : ".cache";
  return join(base ?? join(homeFolder(), inHome), "mirlit");
}

function homeFolder(): string {
  try {
    return homedir();
  } catch {
    // A container's user may have no home. Every read and write under a device fails, so nothing is cached.
    return devNull;
  }
}

/** Each `key` gets a file of its own. */
export function cachePath(env: Environment, name: string, key: string): string {
  return join(cacheFolder(env), `${name}-${crc32(key).toString(16)}${CACHE_SUFFIX}`);
}

/** Undefined if the file is missing or damaged, or was written with another `seed` for its checksum. */
export function readCacheFile(path: string, seed: number): Buffer | undefined {
  try {
    const bytes = readFileSync(path);
    const contents = bytes.subarray(CHECKSUM_SIZE);
    return contents.length > 0 && bytes.readUInt32LE() === crc32(contents, seed) ? contents : undefined;
  } catch {
    return undefined;
  }
}

export function writeCacheFile(path: string, contents: Buffer, seed: number): void {
  const checksum = Buffer.alloc(CHECKSUM_SIZE);
  checksum.writeUInt32LE(crc32(contents, seed));
  try {
    makeFolder(dirname(path));
    replaceFile(path, Buffer.concat([checksum, contents]));
    dropOldest(dirname(path));
  } catch {
    // The folder is read-only or full, so the next run does the work again.
  }
}

function dropOldest(folder: string): void {
  const files = readdirSync(folder)
    .filter((name) => name.includes(CACHE_SUFFIX))
    .map((name) => ({ path: join(folder, name), stats: lstatSync(join(folder, name)) }))
    .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
  let total = 0;
  for (const { path, stats } of files) {
    total += stats.size;
    if (total > MAX_CACHE_BYTES) rmSync(path, { force: true });
  }
}
