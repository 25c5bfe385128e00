// A process that runs selected code for passes/tools/equiv/generated.ts.
import { BUILT_IN_TARGETS } from "../config/targets/index.ts";
import type { GeneratedRequest } from "../passes/tools/equiv/generated.ts";
import { answerGenerated } from "../passes/tools/equiv/generated-batch.ts";
import { sendToPool } from "../support/process/system.ts";

process.on("message", async (request: GeneratedRequest) =>
  sendToPool(await answerGenerated(request, BUILT_IN_TARGETS)),
);
process.on("disconnect", () => process.exit());
