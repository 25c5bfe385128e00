import type { Family } from "../family.ts";
import { ARITHMETIC } from "./arithmetic.ts";
import { BIT_COUNTS } from "./bit-counts.ts";
import { BIT_FIELDS } from "./bit-fields.ts";
import { BIT_ORDER } from "./bit-order.ts";
import { CASTS } from "./casts.ts";
import { CHOICES } from "./choices.ts";
import { COMPARISONS } from "./comparisons.ts";
import { MERGES } from "./merges.ts";
import { OVERFLOW } from "./overflow.ts";
import { ROTATES } from "./rotates.ts";
import { SATURATING } from "./saturating.ts";
import { SHIFTS } from "./shifts.ts";
import { VALUES } from "./values.ts";

export const INTEGER_FAMILIES: readonly Family[] = [
  ARITHMETIC,
  BIT_COUNTS,
  BIT_FIELDS,
  BIT_ORDER,
  CASTS,
  CHOICES,
  COMPARISONS,
  MERGES,
  OVERFLOW,
  ROTATES,
  SATURATING,
  SHIFTS,
  VALUES,
];
