// The integer operands and results of operations on pointers.
import { converting } from "../convert.ts";
import { byTypeIndex, type Family, family } from "../family.ts";

export const POINTERS: Family = family({
  widenScalar: {
    G_PTR_ADD: byTypeIndex(null, converting(null, null, "G_SEXT")),
    G_PTRMASK: byTypeIndex(null, converting(null, null, "G_ZEXT")),
    G_INTTOPTR: byTypeIndex(null, converting(null, "G_ZEXT")),
    G_PTRTOINT: byTypeIndex(converting("G_TRUNC")),
  },
  narrowScalar: {
    "G_PTR_ADD G_PTRMASK": byTypeIndex(null, converting(null, null, "G_TRUNC")),
    G_INTTOPTR: byTypeIndex(null, converting(null, "G_TRUNC")),
    G_PTRTOINT: byTypeIndex(converting("G_ZEXT")),
  },
});
