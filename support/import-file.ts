/** Imports a user's module. The build keeps this out of the bundle, since code from V8's cache cannot call import(). */
export function importFile(url: string): Promise<Record<string, unknown>> {
  return import(url);
}
