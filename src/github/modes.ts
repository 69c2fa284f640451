import { setOutput } from "@actions/core";
import { check } from "../pipeline/check/index.ts";
import { chooseRoots, listRoots } from "../pipeline/list-roots.ts";
import { scan } from "../pipeline/scan/index.ts";
import { listSelectionFindings } from "../pipeline/selection-findings.ts";
import { countOf } from "../render/wording.ts";
import { Refusal } from "../report/refusal.ts";
import type { Report } from "../report/report.ts";
import type { Options } from "../settings/options.ts";
import type { ActionInputs } from "./inputs.ts";
import { mergeShards, shardsOf } from "./shards.ts";

async function publishRoots(options: Options, shards: number): Promise<undefined> {
  const roots = await listRoots(options);
  options.progress([`${countOf(roots.length, "root")} to check.`, ...roots].join("\n"));
  setOutput("roots", roots);
  setOutput("matrix", shardsOf(roots, shards));
  return undefined;
}

/** It chooses the roots once more, and does not take the word of a job that may have failed. */
async function merge(options: Options, folder: string | undefined): Promise<Report> {
  if (folder === undefined)
    throw new Refusal("`mode: merge` needs `reports`, the folder that holds the shards' reports.");
  const chosen = await chooseRoots(options);
  return mergeShards(folder, chosen, listSelectionFindings("check", chosen.selection, options));
}

/** `roots` has outputs in place of a report. */
export async function runMode({ mode, shards, reports }: ActionInputs, options: Options): Promise<Report | undefined> {
  if (mode === "roots") return publishRoots(options, shards);
  if (mode === "merge") return merge(options, reports);
  return (mode === "scan" ? scan : check)(options);
}
