import { parseTriple } from "../../target/triple.ts";

/** Which of vendor (1), system (2) and environment (3) a component is, or 0. */
function placeOf(component: string): number {
  const { vendor, os, environment } = parseTriple(`any-${component}`);
  if (vendor !== "unknown") return 1;
  if (os !== "unknown") return 2;
  return environment !== "unknown" || /^(elf|coff|macho)$/.test(component) ? 3 : 0;
}

/** As llc writes `-mtriple` into the module: `aarch64-linux-gnu` becomes `aarch64-unknown-linux-gnu`. */
export function normalizeTriple(text: string): string {
  const parts = text.split("-");
  if (parts[1] === "none" && parts.length === 3) parts.splice(1, 0, "");
  for (let index = 1; index < parts.length && index < 3; index++) {
    if (placeOf(parts[index]) > index) parts.splice(index, 0, "");
  }
  const { os, environment } = parseTriple(text);
  if (os === "windows") parts.splice(2, 2, "windows", parts[3] || environment);
  return parts.map((part) => part || "unknown").join("-");
}
