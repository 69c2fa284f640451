// Runs the CLI in this process, on an engine that replays what a real one printed. RECORD=1 adds what is missing.
import { rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Report } from "../../src/report/report.ts";
import { branch, runCli, type Tree } from "./branch.ts";
import { type Call, describeCall } from "./engine-call.ts";
import { Recording } from "./engine-recording.ts";
import { type Invocation, type Reply, withStub } from "./engine-stub.ts";
import { type PullRequest, stage, writeFiles } from "./lab.ts";

export interface Circumstances {
  /** What becomes of the n-th plan of a run, counted from 1, in the place of its recorded answer. */
  plans?: Record<number, "hangs" | "killed" | { failsWith: string }>;
}

/** A pull request whose engine is replayed. `name` is that of its file in fixtures/calls. Tests may share one. */
export function replayed(name: string, pullRequest: PullRequest & { base?: Tree; head?: Tree }) {
  const tool = pullRequest.engine?.startsWith("tofu") ? "tofu" : "terraform";

  function prepare() {
    const real = process.env.RECORD ? stage(pullRequest) : undefined;
    const recording = new Recording(name, pullRequest, real);
    const { cwd } = real ?? branch(pullRequest.base ?? {}, pullRequest.head);
    writeFiles(cwd, { ".git/info/exclude": ".terraform*\n*.tfstate*\n*.tfplan\nout/\n", ...recording.states });
    return { cwd, recording };
  }
  let prepared: ReturnType<typeof prepare> | undefined;

  /** Runs the CLI with just these arguments, and gives the engine's calls too. */
  async function plangate(args: string[], { plans: faults = {} }: Circumstances = {}) {
    const { cwd, recording } = (prepared ??= prepare());
    const calls: Call[] = [];
    const plans: Call[] = [];
    const answer = (invocation: Invocation): Reply => {
      const call = describeCall(invocation);
      calls.push(call);
      const fault = call.command === "plan" ? faults[plans.push(call)] : undefined;
      if (typeof fault === "object") return { status: 1, stdout: "", stderr: fault.failsWith };
      return fault ?? recording.answer(call, invocation);
    };
    const result = await withStub(tool, answer, (folder) =>
      runCli(cwd, args, { ...pullRequest.env, PATH: [folder, process.env.PATH].join(delimiter) }),
    );
    return { ...result, calls, plans };
  }

  return {
    plangate,
    /** Runs `plangate check` against `main`, and parses its report. */
    async check(args: string[] = [], circumstances?: Circumstances) {
      const result = await plangate(["check", "--base", "main", "--tool", tool, "-f", "json", ...args], circumstances);
      if (result.stdout === "") throw new Error(`plangate printed no report:\n${result.stderr}`);
      const report: Report = JSON.parse(result.stdout);
      return { ...result, report };
    },
    /** Changes the work tree, for this test and the later ones that share the pull request. */
    write(files: Record<string, string | null>) {
      writeFiles((prepared ??= prepare()).cwd, files);
    },
    /** Plans the top as an earlier step of a workflow would, into `pr.tfplan` and `out/plan.json`. Returns their base directory. */
    savePlan(...options: string[]) {
      const { cwd, recording } = (prepared ??= prepare());
      const engine = (...args: string[]) => {
        const invocation = { cwd, args, env: { ...pullRequest.env } };
        return recording.answer(describeCall(invocation), invocation).stdout;
      };
      engine("init");
      engine("plan", "-json", "-out=pr.tfplan", ...options);
      writeFiles(cwd, { "out/plan.json": engine("show", "-json", "pr.tfplan") });
      for (const left of [".terraform", ".terraform.lock.hcl"])
        rmSync(join(cwd, left), { recursive: true, force: true });
      return cwd;
    },
  };
}
