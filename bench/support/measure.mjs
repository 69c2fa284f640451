// What the benchmarks share. Each figure is a ratio of measurements that one run took in turn.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { buildSync } from "esbuild";

export const PROJECT = fileURLToPath(new URL("../..", import.meta.url));

// Where it is set, Node reads those certificates at each start, which is no cost of plangate's.
delete process.env.NODE_EXTRA_CA_CERTS;

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "plangate-bench-")));
process.once("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** A new folder, removed when the benchmark ends. */
export const temporaryFolder = () => mkdtempSync(join(scratch, "run-"));

export function writeFiles(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

/** Imports a file of src/, built as it is for dist/. */
export function importSource(path) {
  const outfile = join(temporaryFolder(), "module.mjs");
  const options = { bundle: true, platform: "node", target: "node20", format: "esm", mainFields: ["module", "main"] };
  // Bundled CommonJS packages call `require` for Node's own modules.
  const js = 'import { createRequire } from "node:module";\nconst require = createRequire(import.meta.url);';
  buildSync({ entryPoints: [join(PROJECT, path)], outfile, banner: { js }, ...options });
  return import(pathToFileURL(outfile).href);
}

/** Gives what the command printed. It must exit with `status`. */
export function run(command, args, { status = 0, ...options } = {}) {
  const result = spawnSync(command, args, { encoding: "utf8", maxBuffer: 2 ** 30, ...options });
  if (result.status === status) return result.stdout;
  const output = result.error?.message ?? `${result.stdout.slice(-2000)}${result.stderr.slice(-2000)}`;
  throw new Error(`${command} ${args.join(" ")} exited with ${result.status}:\n${output}`);
}

export async function secondsOf(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 3);

/** The median seconds of each contender. They take turns, so that a busy spell falls on all alike. */
export async function race(contenders) {
  const times = contenders.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, work] of contenders.entries()) times[index].push(await secondsOf(work));
  }
  return times.map(median);
}

/** Prints a figure beside its target. A miss makes the benchmark exit with 1. */
export function target(name, value, { atMost = Infinity, atLeast = -Infinity, unit = "×", from }) {
  const met = value <= atMost && value >= atLeast;
  const goal = atMost < Infinity ? `at most ${atMost}` : `at least ${atLeast}`;
  const figure = `${Number(value.toPrecision(3))}${unit}`;
  console.log(
    `${met ? "met   " : "MISSED"} ${name}: ${figure} (${[from, `target ${goal}`].filter(Boolean).join("; ")})`,
  );
  if (!met) process.exitCode = 1;
}

export const inSeconds = (seconds) => `${seconds.toFixed(2)} s`;
