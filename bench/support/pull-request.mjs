// Generated pull requests, on the engine that BENCH_ENGINE names in the lab of .ci/install-lab.
import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { PROJECT, run, temporaryFolder, writeFiles } from "./measure.mjs";

export const LAB = process.env.LAB ?? join(homedir(), ".cache/plangate-lab");
export const ENGINE = process.env.BENCH_ENGINE ?? "terraform-1.15.5";
const [tool] = ENGINE.split("-");
if (!existsSync(join(LAB, "engines", ENGINE))) throw new Error(`${ENGINE} is not in ${LAB}. Run .ci/install-lab.`);

const env = {
  ...process.env,
  PATH: [join(LAB, "engines", ENGINE), process.env.PATH].join(delimiter),
  TF_CLI_CONFIG_FILE: join(LAB, "cli.tfrc"),
  CHECKPOINT_DISABLE: "1",
};

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Built-in resources: no provider is faster, so none makes plangate's share of the time larger. */
export const resources = (count, prefix = "r") =>
  times(count, (i) => `resource "terraform_data" "${prefix}${i}" {\n  input = "value"\n}\n`).join("\n");

/** The state that applying `resources(count)` stores. One resource is applied and copied, as an apply is quadratic. */
export function stateOf(count, prefix = "r") {
  const cwd = temporaryFolder();
  writeFiles(cwd, { "main.tf": resources(1) });
  run(tool, ["apply", "-auto-approve", "-input=false"], { cwd, env });
  const state = JSON.parse(readFileSync(join(cwd, "terraform.tfstate"), "utf8"));
  return JSON.stringify({
    ...state,
    resources: times(count, (i) => ({ ...state.resources[0], name: `${prefix}${i}` })),
  });
}

/** A pull request that changes `tag`, behind which each of `count` reads waits and so replaces one resource. */
export const heldReads = (count, tag) =>
  times(
    count,
    (i) => `resource "terraform_data" "tagged${i}" {
  input = "${tag}"
}

data "terraform_remote_state" "shared${i}" {
  backend    = "local"
  config     = { path = "shared.json" }
  depends_on = [terraform_data.tagged${i}]
}

resource "terraform_data" "server${i}" {
  triggers_replace = data.terraform_remote_state.shared${i}.outputs.zone
}
`,
  ).join("\n");

export const SHARED_STATE = {
  "shared.json": JSON.stringify({ version: 4, serial: 1, outputs: { zone: { value: "a", type: "string" } } }),
};

/** With `env`, the engine notes each of its commands. */
export function countingEngine() {
  const folder = temporaryFolder();
  const log = join(folder, "log");
  writeFiles(folder, {
    [tool]: `#!/bin/sh\necho "$1" >> "${log}"\nexec "${join(LAB, "engines", ENGINE, tool)}" "$@"\n`,
  });
  chmodSync(join(folder, tool), 0o755);
  return {
    env: { PATH: [folder, env.PATH].join(delimiter) },
    commands: () => readFileSync(log, "utf8").trim().split("\n"),
  };
}

// Runs within plangate's own process, so the engine's time and memory are not counted.
const USAGE_HOOK = `data:text/javascript,${encodeURIComponent(`
  import { writeFileSync } from "node:fs";
  process.on("exit", () => writeFileSync(process.env.USAGE_FILE, JSON.stringify(process.resourceUsage())));
`)}`;

/** A repository on a branch that writes `head` over `base`. With `apply`, `base` is applied first. */
export function stage({ base, head, apply = false, applyEnv = {} }) {
  const cwd = temporaryFolder();
  const git = (...args) =>
    run("git", ["-c", "user.name=bench", "-c", "user.email=bench@example.com", ...args], { cwd });
  const commit = (files) => {
    writeFiles(cwd, files);
    git("add", "-A");
    git("commit", "-q", "--no-gpg-sign", "-m", "Change files");
  };
  git("init", "-q", "-b", "main");
  writeFileSync(join(cwd, ".git/info/exclude"), ".terraform*\n*.tfstate*\n");
  commit(base);
  if (apply) {
    const options = { cwd, env: { ...env, ...applyEnv } };
    run(tool, ["init", "-input=false"], options);
    run(tool, ["apply", "-auto-approve", "-input=false"], options);
    rmSync(join(cwd, ".terraform"), { recursive: true, force: true });
  }
  git("checkout", "-q", "-b", "pr");
  commit(head);
  const [plan, usageFile] = ["plan", "usage.json"].map((name) => join(temporaryFolder(), name));

  return {
    commit,
    /** What a team runs anyway. Gives the plan as JSON. */
    engine(more = {}) {
      const options = { cwd, env: { ...env, ...more } };
      run(tool, ["init", "-input=false"], options);
      run(tool, ["plan", "-input=false", "-lock=false", `-out=${plan}`], options);
      const json = run(tool, ["show", "-json", plan], options);
      rmSync(join(cwd, ".terraform"), { recursive: true, force: true });
      return json;
    },
    /** Gives the report, and the processor time and the peak memory of plangate alone. */
    plangate(command, { flags = [], status = 0, env: more = {} } = {}) {
      const args = [command, "--base", "main", "--tool", tool, "--format", "json", ...flags];
      const options = { cwd, env: { ...env, ...more, USAGE_FILE: usageFile }, status };
      const report = JSON.parse(
        run(process.execPath, ["--import", USAGE_HOOK, join(PROJECT, "dist/cli.js"), ...args], options),
      );
      const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(readFileSync(usageFile, "utf8"));
      return { report, seconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024 };
    },
  };
}
