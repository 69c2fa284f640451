import { setFailed } from "@actions/core";
import { runGate } from "./github/gate.ts";

await runGate().catch((error: unknown) => {
  setFailed(`plangate could not deliver its report: ${String(error)}`);
});
// A cancelled run leaves engines at work. Exiting stops them and removes their files, once the log is written.
process.stdout.write("", () => process.exit());
