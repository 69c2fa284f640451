import { code } from "../report/finding.ts";
import type { RootReport } from "../report/report.ts";
import { textSetting } from "./backend-settings.ts";
import { revisionsOf } from "./checkout.ts";
import type { Comparison, ConfiguredRevision } from "./comparison.ts";
import { rootFolders } from "./root-folders.ts";
import { differingSetting, type StateLocation } from "./state-location.ts";
import { findStateLocation } from "./state-owners.ts";

interface RootStates {
  readonly path: string;
  readonly locations: readonly (StateLocation | undefined)[];
}

const namesNoState = (location: StateLocation): boolean =>
  [...location.keys()].every((name) => name === "backend" || name === "workspace");

/** Corrects the report of each deleted root whose states all go on under a root that the same change adds. */
export function withRenames(reports: readonly RootReport[], comparison: Comparison): readonly RootReport[] {
  if (!reports.some(({ status }) => status === "deleted")) return reports;
  const { checkout, configuration, options, head, base } = comparison;
  const { added } = rootFolders(checkout, configuration, ".");
  const { formerFolder } = revisionsOf(checkout);
  const statesOf = ({ targetsOf, layout }: ConfiguredRevision, path: string): RootStates => ({
    path,
    locations: targetsOf(path).map((target) => findStateLocation(target, layout.sources, options.env)),
  });

  /** A local state that git tracks moves along with its folder. */
  const isCarriedOver = (old: StateLocation, now: StateLocation): boolean => {
    const fileAt = ({ layout }: ConfiguredRevision, location: StateLocation): string | undefined => {
      const path = textSetting(location, "backend") === "local" ? textSetting(location, "path") : undefined;
      return path === undefined ? undefined : layout.sources.read(path)?.text;
    };
    const stored = fileAt(base, old);
    return stored !== undefined && stored === fileAt(head, now);
  };

  const keeps = (heir: RootStates, path: string, old: StateLocation | undefined): boolean => {
    if (!old) return false;
    // A backend that the workflow sets up looks the same in every root, so there the code has to match too.
    if (namesNoState(old) && formerFolder(heir.path, "tofu") !== path) return false;
    return heir.locations.some((now) => now && (differingSetting(old, now) === undefined || isCarriedOver(old, now)));
  };

  const heirs = added.map((path) => statesOf(head, path));
  return reports.map((report) => {
    if (report.status !== "deleted" || heirs.length === 0) return report;
    const { path, locations } = statesOf(base, report.path);
    const heir = heirs.find((each) => locations.every((old) => keeps(each, path, old)));
    return heir
      ? {
          ...report,
          movedTo: heir.path,
          notes: [`This change moves the root to ${code(heir.path)}, which keeps its state.`],
        }
      : report;
  });
}
