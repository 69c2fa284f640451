// Runs each benchmark in turn. Those that read real repositories need their folders.
// usage: npm run bench [-- REPOSITORY...]
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { availableParallelism, cpus, homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const NEEDS_ARGUMENTS = 2;

process.env.LAB ??= join(homedir(), ".cache/plangate-lab");

const folder = new URL("..", import.meta.url);
const missed = [];
const leftOut = [];
const repositories = process.argv.slice(2);

console.log(`Node ${process.version} on ${availableParallelism()} cores of ${cpus()[0]?.model}`);
for (const name of readdirSync(folder).filter((name) => name.endsWith(".mjs"))) {
  console.log(`\n== ${name}`);
  const script = fileURLToPath(new URL(name, folder));
  const { status } = spawnSync(process.execPath, [script, ...repositories], { stdio: "inherit" });
  if (status === NEEDS_ARGUMENTS && repositories.length === 0) leftOut.push(name);
  else if (status !== 0) missed.push(name);
}
if (leftOut.length > 0) console.log(`\nLeft out, for want of repositories to read: ${leftOut.join(", ")}`);
if (missed.length > 0) console.log(`\nFailed, or missed a target: ${missed.join(", ")}`);
process.exitCode = missed.length > 0 ? 1 : 0;
