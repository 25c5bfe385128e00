// The generator of random functions, which is no part of the package's API and so is bundled here.
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const [{ text }] = buildSync({
  stdin: {
    contents: `export * from "./passes/generate/function.ts"; export * from "./config/targets/random-machines.ts";`,
    resolveDir: fileURLToPath(new URL("..", import.meta.url)),
  },
  bundle: true,
  write: false,
  format: "esm",
  platform: "node",
}).outputFiles;

export const { randomFunction, OPERATION_FAMILIES, RANDOM_MACHINES } = await import(
  `data:text/javascript,${encodeURIComponent(text)}`
);
