import { litSuite } from "../api/node-test.ts";
import { packagePath } from "../support/package.ts";

litSuite(packagePath("lit-tests"), { strict: true });
