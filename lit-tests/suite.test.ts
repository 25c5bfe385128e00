import { litSuite } from "../runner/node-test.ts";
import { packagePath } from "../support/package.ts";

litSuite(packagePath("lit-tests"), { strict: true });
