import type { TargetAssembly } from "mirlit/target";
import { CFI_START } from "../common-assembly.ts";

export default { skip: CFI_START, registers: /\b([rw])\d+\b/ } satisfies TargetAssembly;
