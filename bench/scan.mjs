// `plangate scan` against `tflint --recursive`, on whole repositories.
// usage: node bench/scan.mjs REPOSITORY...
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { inSeconds, PROJECT, race, target, temporaryFolder, writeFiles } from "./support/measure.mjs";

const repositories = process.argv.slice(2).map((folder) => resolve(folder));
if (repositories.length === 0) {
  console.error("Name the repositories to scan: node bench/scan.mjs REPOSITORY...");
  process.exit(2);
}

/** In `.tf` files. tflint starts a process for each folder, which tells most where there are many. */
const LARGE_REPOSITORY = 750;

const tflint = process.env.LAB ? join(process.env.LAB, "pkgs/tflint/bin/tflint") : "tflint";
const scratch = temporaryFolder();
const peakFile = join(scratch, "peak");
writeFiles(scratch, {
  "peak.mjs": `import { writeFileSync } from "node:fs";
process.on("exit", () => writeFileSync(${JSON.stringify(peakFile)}, String(process.resourceUsage().maxRSS)));`,
  // In place of a repository's own, which can ask for plugins that would have to be downloaded.
  "tflint.hcl": "",
});

/** Both tools exit with more than 0 when they find something. */
function lint(command, args, cwd) {
  const { error, stdout } = spawnSync(command, args, { cwd, encoding: "utf8", maxBuffer: 2 ** 30 });
  if (error) throw error;
  return stdout;
}

for (const cwd of repositories) {
  let megabytes = 0;
  const files = readdirSync(cwd, { recursive: true }).filter((path) => path.endsWith(".tf"));
  const scan = () => {
    const peak = pathToFileURL(join(scratch, "peak.mjs")).href;
    const args = ["--import", peak, join(PROJECT, "dist/cli.js"), "scan", "--format", "json"];
    const { errors, roots } = JSON.parse(lint(process.execPath, args, cwd));
    if (errors.length > 0 || roots.some(({ status }) => status !== "scanned"))
      throw new Error(`${cwd} was not scanned.`);
    megabytes = Math.max(megabytes, Number(readFileSync(peakFile, "utf8")) / 1024);
  };
  const [ours, theirs] = await race([
    scan,
    () => lint(tflint, ["--recursive", "--config", join(scratch, "tflint.hcl")], cwd),
  ]);
  const from = `${inSeconds(ours)} against ${inSeconds(theirs)}`;
  target(`scan of ${basename(cwd)} against tflint`, theirs / ours, {
    atLeast: files.length >= LARGE_REPOSITORY ? 10 : 1,
    from,
  });
  target(`memory of that scan`, megabytes, { atMost: 512, unit: " MB" });
}
