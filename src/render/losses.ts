// What a plan destroys or replaces, in the words of a heading.
import { code, type Finding, type Prose } from "../report/finding.ts";
import { type Report, rootName } from "../report/report.ts";
import { losesObject } from "../report/resource-change.ts";
import { countOf, withCommas } from "./wording.ts";

export interface PlannedLoss {
  readonly root: string;
  /** Absent for a report of the first release, which has only counts. */
  readonly address?: string;
  readonly action: string;
  readonly holdsData?: boolean;
}

/** A commit's status takes 140 characters, and no emoji. */
const FIT_FOR_A_HEADING = /^[ -~]{1,80}$/;

const keyOf = ({ root, address }: PlannedLoss): string => `${root}\0${address ?? ""}`;

export const plannedLosses = ({ roots }: Report): PlannedLoss[] =>
  roots.flatMap((each): PlannedLoss[] => {
    const root = rootName(each);
    if (each.resources) {
      return each.resources
        .filter(losesObject)
        .map(({ address, action, holdsData }) => ({ root, address, action, holdsData }));
    }
    return (["destroy", "replace"] as const).flatMap((action) =>
      Array.from({ length: each.changes?.[action] ?? 0 }, () => ({ root, action })),
    );
  });

/** Two findings may lose one resource, which counts once. */
export function lossesInImpact(findings: readonly Finding[], planned: readonly PlannedLoss[]): PlannedLoss[] {
  const holdingData = new Set(planned.filter(({ holdsData }) => holdsData).map(keyOf));
  const losses = findings.flatMap(({ impact, roots }) =>
    impact.filter(losesObject).map(({ root, address, action }) => ({ root: root ?? roots[0] ?? "", address, action })),
  );
  const once = new Map(losses.map((loss) => [keyOf(loss), loss]));
  return [...once].map(([key, loss]) => ({ ...loss, holdsData: holdingData.has(key) }));
}

/** The planned losses that are not among those that a heading has told of already. */
export function lossesBesides(planned: readonly PlannedLoss[], told: readonly PlannedLoss[]): PlannedLoss[] {
  const toldKeys = new Set(told.map(keyOf));
  const named = planned.filter((loss) => loss.address !== undefined && !toldKeys.has(keyOf(loss)));
  const unnamed = ["destroy", "replace"].flatMap((action) =>
    planned
      .filter((loss) => loss.address === undefined && loss.action === action)
      .slice(told.filter((loss) => loss.action === action).length),
  );
  return [...named, ...unnamed];
}

function fateOf(losses: readonly PlannedLoss[]): string {
  const has = (action: string): boolean => losses.some((loss) => loss.action === action);
  if (has("destroy") && has("replace")) return "would be replaced or destroyed";
  return has("destroy") ? "would be destroyed" : "would be replaced";
}

/** The address of the only one, if it suits a heading. */
function nameOfOnly(losses: readonly Pick<PlannedLoss, "address">[]): Prose | undefined {
  const address = losses.length === 1 ? losses[0]?.address : undefined;
  return address !== undefined && FIT_FOR_A_HEADING.test(address) ? code(address) : undefined;
}

/** Returns the address of the only one of `resources` if it suits a heading, and else their count. */
export const formatSubject = (resources: readonly Pick<PlannedLoss, "address">[]): Prose =>
  nameOfOnly(resources) ?? countOf(resources.length, "resource");

function dataNote(losses: readonly PlannedLoss[]): Prose {
  const holders = losses.filter(({ holdsData }) => holdsData);
  if (holders.length === 0) return "";
  if (holders.length === losses.length) return `, and ${holders.length === 1 ? "its" : "their"} data lost`;
  const name = nameOfOnly(holders);
  return name ? `, among them ${name} with its data` : `, and the data in ${withCommas(holders.length)} of them lost`;
}

/** "`aws_db_instance.main` would be replaced, and its data lost". */
export const describeLosses = (losses: readonly PlannedLoss[]): Prose =>
  `${formatSubject(losses)} ${fateOf(losses)}${dataNote(losses)}`;

/** To follow words on other losses. */
export const describeMoreLosses = (losses: readonly PlannedLoss[]): Prose =>
  `${countOf(losses.length, "more resource")} ${fateOf(losses)}${dataNote(losses)}`;

export function describeNeedlessLosses(losses: readonly PlannedLoss[]): Prose {
  const name = losses.some(({ holdsData }) => holdsData) ? nameOfOnly(losses) : undefined;
  return `${name ?? countOf(losses.length, "resource")} ${fateOf(losses)} for nothing${dataNote(losses)}`;
}
