import type { Family } from "../family.ts";
import { ARITHMETIC } from "./arithmetic.ts";
import { CLASSES } from "./classes.ts";
import { CONSTANTS } from "./constants.ts";
import { FROM_INTEGER } from "./from-integer.ts";
import { PRECISION } from "./precision.ts";
import { ROUNDING } from "./rounding.ts";
import { SIGNS } from "./signs.ts";
import { TO_INTEGER } from "./to-integer.ts";

export const FLOAT_FAMILIES: readonly Family[] = [
  ARITHMETIC,
  CLASSES,
  CONSTANTS,
  FROM_INTEGER,
  PRECISION,
  ROUNDING,
  SIGNS,
  TO_INTEGER,
];
