import type { TargetAssembly } from "mirlit/target";
import { LOCAL_ALIAS } from "../common-assembly.ts";

export default { skip: LOCAL_ALIAS, registers: /%(a|d|fp)\d\b/ } satisfies TargetAssembly;
