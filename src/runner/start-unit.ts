import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import which from "which";
import { findProgram } from "../engine/binary.ts";
import { type ProcessOptions, runProcess } from "../engine/process.ts";
import { code, startOf } from "../report/finding.ts";
import { names } from "../report/phrases.ts";
import { Refusal } from "../report/refusal.ts";
import { isExact, TOP } from "../roots/affected/path-pattern.ts";
import { stackIn, type StackUnit } from "../roots/terragrunt-stack.ts";
import { binaryFromEnvironment, readUnit, type Unit } from "../roots/terragrunt.ts";
import { ExcludedUnit, stopIfExcluded } from "./excluded-unit.ts";
import { allowMocksForCheck } from "./mock-lists.ts";
import type { PreparedRoot } from "./prepare.ts";
import { type StartedRoot, startEngine, withEngine } from "./start-engine.ts";
import { type RenderedUnit, renderUnit } from "./terragrunt.ts";

const optionsFor = ({ run, copy, engineEnv }: StartedRoot, folder: string): ProcessOptions => ({
  cwd: copy.pathOf(folder),
  env: { ...engineEnv, ...run.settings.initEnv },
  timeoutSeconds: run.settings.timeoutSeconds,
});

async function generateStack(root: StartedRoot, { path, stack, conditionalBlock }: StackUnit): Promise<void> {
  const { ok, stderr } = await runProcess(
    findProgram("terragrunt", root.env),
    ["stack", "generate"],
    optionsFor(root, stack),
  );
  if (ok && existsSync(root.copy.pathOf(root.target.path))) return;
  if (ok && conditionalBlock) {
    throw new ExcludedUnit({ unit: path, by: "enabled", at: startOf(conditionalBlock), isNew: false });
  }
  // Terragrunt's own message may quote the stack's values, or a source with credentials in it.
  const line = /terragrunt\.stack\.hcl:(\d+),/.exec(stderr)?.[1];
  const place = line === undefined ? "" : `, at line ${line} of a stack's file`;
  throw new Refusal(
    `\`terragrunt stack generate\` did not make this unit${place}. Run it in ${code(stack)} to see why.`,
  );
}

/** A relative path starts from the unit. */
function findBinary(name: string, { env, run, target }: PreparedRoot): string {
  if (name === "terraform" || name === "tofu") return findProgram(name, env);
  const isPath = basename(name) !== name;
  const found = which.sync(isPath ? resolve(run.revisions.top, target.path, name) : name, {
    path: env.PATH ?? env.Path,
    nothrow: true,
  });
  if (found !== null) return found;
  throw new Refusal(
    `There is no program ${code(basename(name))}, which \`TG_TF_PATH\` or the unit's \`terraform_binary\` names. Install it before plangate runs.`,
  );
}

/** The engine that the user chose, if that needs no Terragrunt to tell. */
function spelledBinary({ env }: PreparedRoot, { binaries: [first, second] }: Unit): string | undefined {
  const isSpelled = first !== undefined && second === undefined && isExact(first) && !first.includes(TOP);
  return binaryFromEnvironment(env) ?? (isSpelled ? first : undefined);
}

function renderBeforeInit(root: StartedRoot): Promise<RenderedUnit> {
  const options = optionsFor(root, root.target.path);
  // Terragrunt may initialise the units that this one depends on.
  return root.run.oneAtATime(() => renderUnit(findProgram("terragrunt", root.env), options));
}

/** Makes a unit's copy ready for `init`, and gives it the engine that Terragrunt would choose. */
export async function startUnit(prepared: PreparedRoot): Promise<StartedRoot> {
  const { target, localSource } = prepared;
  const unit = readUnit(localSource.sources, target.path);
  const unlisted =
    unit.generated || unit.file !== undefined ? [] : (stackIn(localSource.sources, target.path)?.unlisted ?? []);
  if (unlisted.length > 0) {
    throw new Refusal(
      `The units of ${names(unlisted)} cannot be listed from the source: a nested stack is downloaded, a \`path\` or an \`expansion\` depends on the environment, or a file is missing or does not parse. Run \`terragrunt stack generate\` in an earlier step, and name the folders of the units.`,
    );
  }
  const spelled = spelledBinary(prepared, unit);
  const root = startEngine(prepared, spelled === undefined ? undefined : findBinary(spelled, prepared));
  if (unit.generated) await generateStack(root, unit.generated);
  allowMocksForCheck(root.copy);
  if (unit.generated?.template !== undefined) root.copy.addGenerated(unit.generated.template, target.path);
  let rendered: Promise<RenderedUnit> | undefined;
  const render = (): Promise<RenderedUnit> => (rendered ??= renderBeforeInit(root));
  await stopIfExcluded(root, render);
  const binary = spelled === undefined && unit.binaries.length > 0 ? (await render()).binary : undefined;
  return binary === undefined ? root : withEngine(prepared, root.copy, findBinary(binary, root));
}
