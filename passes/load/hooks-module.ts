// The user's hooks module: importing it, and finding the line of it that an error came through.
import { statSync } from "node:fs";
import { createRequire, register } from "node:module";
import { pathToFileURL } from "node:url";
import { InputError } from "../../support/diagnostics.ts";
import { systemReason } from "../../support/files.ts";
import { importFile } from "../../support/import-file.ts";
import { placeInStack, placeOfSyntaxError } from "../../support/module-errors.ts";
import { packagePath } from "../../support/package.ts";
import type { SourceRange } from "../../support/source.ts";

export interface HooksModule {
  readonly path: string;
  readonly exports: Readonly<Record<string, unknown>>;
}

let imports = 0;

/**
 * Types compare by identity, so the module must get our API, and its folder needs no package of its own.
 * Its own files inherit its query, so that they are evaluated afresh with it.
 */
function registerResolver(): void {
  const api = JSON.stringify(pathToFileURL(packagePath("dist/target.js")).href);
  const resolver = `export async function resolve(name, context, next) {
    if (name === "mirlit/target") return next(${api}, context);
    const found = await next(name, context);
    const query = /\\?hooks=\\d+$/.exec(context.parentURL ?? "")?.[0];
    return query && /^(?:\\.{0,2}\\/|#)[^?]*$/.test(name) ? { ...found, url: found.url + query } : found;
  }`;
  register(`data:text/javascript,${encodeURIComponent(resolver)}`);
}

/** Each call evaluates the module anew, so that nothing it remembers passes from one call of a tool to the next. */
export async function importHooks(path: string): Promise<HooksModule> {
  try {
    statSync(path);
  } catch (error) {
    throw new InputError(`cannot read the target hooks '${path}': ${systemReason(error)}`);
  }
  if (imports === 0) registerResolver();
  // CommonJS ignores the query, so its cache is cleared instead.
  const { cache } = createRequire(path);
  const loadedBefore = new Set(Object.keys(cache));
  try {
    return { path, exports: await importFile(`${pathToFileURL(path).href}?hooks=${++imports}`) };
  } catch (error) {
    const place = placeInHooks(error) ?? placeOfSyntaxError(error);
    throw new InputError(`cannot load the target hooks '${path}': ${String(error)}`, place);
  } finally {
    const isUsers = (name: string): boolean =>
      !name.includes("/node_modules/") && !name.startsWith(packagePath("dist/"));
    for (const name of Object.keys(cache)) if (!loadedBefore.has(name) && isUsers(name)) delete cache[name];
  }
}

export function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** The innermost call that a hooks module was making when the error arose. */
export function placeInHooks(error: unknown): SourceRange | undefined {
  return placeInStack(error, /(file:\S+)\?hooks=\d+:(\d+):(\d+)/);
}
