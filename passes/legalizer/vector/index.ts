import type { Family } from "../family.ts";
import { ACCESSES } from "./accesses.ts";
import { BUILDING } from "./building.ts";
import { CASTS } from "./casts.ts";
import { COMPRESS } from "./compress.ts";
import { ELEMENTS } from "./elements.ts";
import { LANEWISE } from "./lanewise.ts";
import { REDUCTIONS } from "./reductions.ts";
import { SCALABLE } from "./scalable.ts";
import { SHUFFLES } from "./shuffles.ts";

export const VECTOR_FAMILIES: readonly Family[] = [
  ACCESSES,
  BUILDING,
  CASTS,
  COMPRESS,
  ELEMENTS,
  LANEWISE,
  REDUCTIONS,
  SCALABLE,
  SHUFFLES,
];
