import { isSequence, isWhollyKnown, type Value } from "../eval/value.ts";
import type { Range } from "../hcl/source.ts";
import { attributeOf, blocksOf } from "../hcl/walk.ts";
import type { Sources } from "../modules/sources.ts";
import { fileAndLine, type Place, startOf } from "../report/finding.ts";
import { Refusal } from "../report/refusal.ts";
import { type ConfigFile, fromUnitConfig, textOfValue } from "../roots/terragrunt-config.ts";
import type { PreparedRoot } from "./prepare.ts";
import { type Exclusion, type RenderedUnit, terragruntWorld } from "./terragrunt.ts";

/** A unit that its own configuration keeps from being planned. */
export interface UnitExclusion {
  readonly unit: string;
  readonly by: "exclude" | "skip" | "enabled";
  readonly at: Place;
  /** The base has the unit, and is known to plan it. */
  readonly isNew: boolean;
}

/** Ends the work on a unit. It is no failure: the report has a notice in the place of the unit. */
export class ExcludedUnit extends Error {
  constructor(readonly exclusion: UnitExclusion) {
    super("The unit is excluded.");
  }
}

/** With `no_run`, Terragrunt refuses these even when it is asked for this one unit. */
const COMMANDS_BESIDE_PLAN = ["init", "show"];

const excludesAnyCommand = ({ if: applies, actions }: Exclusion, commands: readonly string[]): boolean =>
  applies === true && [...commands, "all", "all_except_output"].some((action) => actions?.includes(action));

const excludesPlan = (exclusion: Exclusion): boolean =>
  excludesAnyCommand(exclusion, ["plan", ...(exclusion.no_run ? COMMANDS_BESIDE_PLAN : [])]);

const allowsApply = (exclusion: Exclusion): boolean => !excludesAnyCommand(exclusion, ["apply"]);

const isTrue = (value: Value | undefined): boolean => textOfValue(value) === "true";

interface Switch {
  readonly by: UnitExclusion["by"];
  readonly at: Range;
  /** Nothing if the source does not tell. */
  readonly excludes: boolean | undefined;
  /** The values of an `exclude` block. */
  readonly exclusion?: Exclusion;
}

function excludeIn(file: ConfigFile): Switch[] {
  return blocksOf(file.body, "exclude").map((at) => {
    const values = file.argumentsOf(at);
    const actions = values.entries.get("actions");
    const exclusion = {
      if: isTrue(values.entries.get("if")),
      no_run: isTrue(values.entries.get("no_run")),
      actions: actions && isSequence(actions) ? actions.items.flatMap((item) => textOfValue(item) ?? []) : [],
    };
    return { by: "exclude", at, exclusion, excludes: isWhollyKnown(values) ? excludesPlan(exclusion) : undefined };
  });
}

function skipIn(file: ConfigFile): Switch[] {
  const at = attributeOf(file.body, "skip");
  const value = at && file.evaluated(at.value);
  return value ? [{ by: "skip", at, excludes: isWhollyKnown(value) ? isTrue(value) : undefined }] : [];
}

/** The `exclude` and the `skip` that count for a unit. */
function switchesOf(root: PreparedRoot, sources: Sources): Switch[] {
  const world = { ...terragruntWorld(root, sources), usesStandIns: false };
  const lastOfEach = (files: readonly ConfigFile[]): Switch[] =>
    [excludeIn, skipIn].flatMap((find) => files.flatMap(find).slice(-1));
  return fromUnitConfig(world, root.target.path, lastOfEach) ?? [];
}

function excludedBy(root: PreparedRoot, { by, at, exclusion }: Switch): ExcludedUnit | Refusal {
  const { target, run } = root;
  const base = run.revisions.formerUnit(target.path)?.folder === target.path && run.revisions.base?.(target.tool);
  const isNew = base ? switchesOf(root, base.sources).every(({ excludes }) => excludes === false) : false;
  if (isNew && exclusion && allowsApply(exclusion)) {
    return new Refusal(
      `This change excludes the unit from \`plan\` but not from \`apply\`, so it would be applied unchecked. Add \`"apply"\` to the \`actions\` of the \`exclude\` block at ${fileAndLine(at)}, or remove the block.`,
    );
  }
  return new ExcludedUnit({ unit: target.path, by, at: startOf(at), isNew });
}

/**
 * Throws an `ExcludedUnit` for a unit that Terragrunt would not plan, or a `Refusal` if the change has it applied
 * without a plan.
 *
 * @param render asked only where the source does not tell, as it fails if the unit's dependencies were never applied
 */
export async function stopIfExcluded(root: PreparedRoot, render: () => Promise<RenderedUnit>): Promise<void> {
  if (root.target.planFile !== undefined) return;
  const switches = switchesOf(root, root.localSource.sources);
  const certain = switches.find(({ excludes }) => excludes);
  if (certain) throw excludedBy(root, certain);
  const open = switches.filter(({ excludes }) => excludes === undefined);
  if (open.length === 0) return;
  const { exclude, skip } = await render();
  const rendered = open.find(({ by }) => (by === "skip" ? skip : exclude && excludesPlan(exclude)));
  if (rendered) throw excludedBy(root, { ...rendered, exclusion: rendered.by === "exclude" ? exclude : undefined });
}
