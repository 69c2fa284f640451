import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { engineEnv, LAB, temporaryFolder, TERRAFORM } from "./lab.ts";

/** An environment whose engine notes each command before it runs. */
export function countingEngine(engine = TERRAFORM) {
  const [tool] = engine.split("-");
  const folder = temporaryFolder();
  const log = join(folder, "log");
  writeFileSync(
    join(folder, tool),
    `#!/bin/sh\necho "$*" >> ${log}\nexec ${join(LAB, "engines", engine, tool)} "$@"\n`,
  );
  chmodSync(join(folder, tool), 0o755);
  return {
    env: { PATH: [folder, engineEnv(engine).PATH].join(delimiter) },
    /** The command line of each plan so far. */
    plans: () => readFileSync(log, "utf8").match(/^plan .*/gm) ?? [],
  };
}
