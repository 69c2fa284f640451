import { code, type Prose } from "../report/finding.ts";
import { names } from "../report/phrases.ts";
import { Refusal } from "../report/refusal.ts";
import { type Report, rootName, type RootReport } from "../report/report.ts";
import type { Options } from "../settings/options.ts";
import { Changes } from "./affected/changes.ts";
import type { Footprint } from "./affected/index.ts";
import { pinChangedBy } from "./affected/pin-changes.ts";
import { type Checkout, openCheckout } from "./checkout.ts";
import { chooseFolders, type Folders } from "./chosen-folders.ts";
import { compareRevisions, type Comparison } from "./comparison.ts";
import { type Configuration, loadConfiguration, type RuleNames } from "./configuration.ts";
import { environmentsIn, plannable } from "./environments.ts";
import { configNotices, type LeftOut, unlistedNotices } from "./left-out.ts";
import type { Reconciled } from "./reconcile.ts";
import { withRenames } from "./renamed-roots.ts";
import { checkListedRoots, rootFolders } from "./root-folders.ts";
import { withoutEnvironmentChoice } from "./root-targets.ts";
import type { Target } from "./target.ts";
import { findUnplannedFiles, unplannedNotices } from "./unplanned-files.ts";
import { findUnreadInputs, type UnreadInputs } from "./unread-inputs/index.ts";

/** What a run will check. */
export interface Selection {
  readonly checkout: Checkout;
  readonly configuration: Configuration;
  readonly targets: readonly Target[];
  /** Roots that need no engine to report on: they are deleted, are not there, or have a changed input file that no plan reads. */
  readonly withoutPlan: readonly RootReport[];
  readonly leftOut: readonly LeftOut[];
  /** By `rootName`. */
  readonly notes: ReadonlyMap<string, Prose>;
  /** Every target of the repository, chosen or not. */
  readonly allTargets: () => Target[];
}

/** A plan file with no folder named is that of the working folder, as for the engine. */
function withPlannedRoot(checkout: Checkout, { planFile }: Options): Checkout {
  const { named, scope, head } = checkout;
  const isImplied = planFile !== undefined && named.length === 0 && head.layout.holdsConfiguration(scope);
  return isImplied ? { ...checkout, named: [scope] } : checkout;
}

/** To a check, the folder of a Terragrunt stack stands for its units. */
const withStackUnits = (mode: Report["mode"], checkout: Checkout): Checkout =>
  mode === "scan"
    ? checkout
    : { ...checkout, named: checkout.named.flatMap((path) => checkout.head.layout.rootsAt(path)) };

/** With a base, a repository that has no root at all passes. A wrong folder or a mistyped pattern must not. */
function refuseIfEmpty(
  { named, found, withoutPlan }: Folders,
  { base, scope }: Checkout,
  configuration: Configuration,
): void {
  const listed = configuration.head.roots?.length ? configuration.path : undefined;
  const expectsRoots = !base || scope !== "." || listed !== undefined;
  if (!expectsRoots || named.length + found.length + withoutPlan.length > 0) return;
  const wayOut =
    listed === undefined
      ? "Run plangate in the folder of one, or name it."
      : `Run plangate above one, or check the \`roots\` of ${code(listed)}.`;
  throw new Refusal(`There is no root module under ${code(scope)}. ${wayOut}`);
}

/** One environment of a root that a run could check. */
interface Candidate extends Reconciled {
  /** Set if there is a base to compare with. */
  readonly footprint?: Footprint;
  readonly isChosen: boolean;
}

function weigh({ checkout, head, base, changed }: Comparison, roots: readonly Reconciled[][]): Candidate[] {
  if (!checkout.base) return roots.flat().map((each) => ({ ...each, isChosen: true }));
  const changes = new Changes(changed, head.layout.links);
  const pinChanged = pinChangedBy(changes, head.layout.sources, base.layout.sources);
  return roots.flatMap((environments) => {
    const footprints = head.footprintsOf(environments.map(({ target }) => target));
    return environments.map((each, at) => {
      const { target, change } = each;
      const footprint = footprints[at];
      const isChosen =
        checkout.named.includes(target.path) ||
        change !== "none" ||
        pinChanged(target) ||
        footprint?.isTouchedBy(changes);
      return { ...each, footprint, isChosen: isChosen === true };
    });
  });
}

const listChosenFootprints = (candidates: readonly Candidate[]): Footprint[] =>
  candidates.flatMap(({ isChosen, footprint }) => (isChosen && footprint ? footprint : []));

function noteOn({ target, note }: Reconciled, { head, checkout }: Comparison): Prose {
  const unresolved = checkout.base && checkout.named.length === 0 ? (head.followCalls(target)?.unresolved ?? []) : [];
  const onUnresolved = `The source of ${names(unresolved)} cannot be worked out before \`init\`, so a change to any module that it could name affects this root.`;
  return [note, unresolved.length > 0 && onUnresolved].filter(Boolean).join(" ");
}

function leftOutOf(
  mode: Report["mode"],
  comparison: Comparison,
  folders: Folders,
  candidates: readonly Candidate[],
  unreadInputs: readonly UnreadInputs[],
): LeftOut[] {
  const { configuration, head } = comparison;
  // A scan looks at every module, and at no state.
  if (mode === "scan") return configNotices(configuration, []);
  const unplanned = candidates.flatMap(({ isChosen, note, target }) => (!isChosen && note ? rootName(target) : []));
  const reportedFiles = new Set(unreadInputs.flatMap(({ paths }) => paths));
  const unplannedFiles = findUnplannedFiles(comparison, listChosenFootprints(candidates)).filter(
    (path) => !reportedFiles.has(path),
  );
  return [
    ...configNotices(configuration, unplanned),
    ...unlistedNotices(folders.unlisted ?? [], head.layout, configuration.path),
    ...unplannedNotices(unplannedFiles, configuration.path),
  ];
}

export async function select(mode: Report["mode"], options: Options, ruleNames: RuleNames): Promise<Selection> {
  const opened = withStackUnits(mode, withPlannedRoot(openCheckout(options), options));
  const configuration = await loadConfiguration(opened, options, ruleNames);
  const comparison = compareRevisions(opened, configuration, options);
  const { checkout } = comparison;
  checkListedRoots(checkout, configuration);
  const folders = chooseFolders(mode, checkout, configuration);
  refuseIfEmpty(folders, checkout, configuration);

  const environmentsOf = environmentsIn(comparison);
  const rootPaths = [...new Set([...folders.named, ...folders.found])];
  const weighed = weigh(comparison, rootPaths.map(environmentsOf));
  const unreadInputs =
    mode === "check" ? await findUnreadInputs(comparison, rootPaths, listChosenFootprints(weighed)) : [];
  const rootsWithUnreadInputs = new Set(unreadInputs.map(({ report }) => report.path));
  // A shard names such a root module, and so plans all its environments. A single job must reach the same verdict.
  // If it has none, the error replaces its plan, which would lack the inputs that it is deployed with.
  const candidates = weighed.map((candidate) =>
    rootsWithUnreadInputs.has(candidate.target.path)
      ? { ...candidate, isChosen: candidate.target.environment !== undefined }
      : candidate,
  );
  const chosen = candidates.filter(({ isChosen }) => isChosen);
  const deleted = chosen
    .filter(({ change }) => change === "deleted")
    .map(({ target: { path, environment }, note }): RootReport => ({
      path,
      environment,
      status: "deleted",
      notes: note ? [note] : [],
    }));
  const notes = chosen.map((each): [string, Prose] => [rootName(each.target), noteOn(each, comparison)]);
  return {
    checkout,
    configuration,
    targets: plannable(chosen),
    withoutPlan: [
      ...withRenames(folders.withoutPlan, comparison),
      ...deleted,
      ...unreadInputs.map(({ report }) => report),
    ],
    leftOut: leftOutOf(mode, comparison, folders, candidates, unreadInputs),
    notes: new Map(notes.filter(([, note]) => note !== "")),
    allTargets() {
      const paths = [...new Set([...folders.named, ...rootFolders(checkout, configuration, ".").present])];
      // The options may pick one environment of a root, but an edit reaches all that the config file lists.
      const listed = environmentsIn(compareRevisions(opened, configuration, withoutEnvironmentChoice(options)));
      const others = plannable(paths.flatMap(listed)).filter(({ environment }) => environment !== undefined);
      return [...others, ...plannable(paths.flatMap(environmentsOf))];
    },
  };
}
