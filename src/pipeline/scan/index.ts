import type { Report } from "../../report/report.ts";
import { isExampleFolder } from "../../roots/example-folders.ts";
import { Examples } from "../../roots/example-inputs.ts";
import type { Options } from "../../settings/options.ts";
import { runPipeline } from "../pipeline.ts";
import { scanTarget } from "./scan-target.ts";

/** Looks for index risks in the source alone. Never throws: what stops it is in the report's `errors`. */
export const scan = (options: Options): Promise<Report> =>
  runPipeline("scan", options, async ({ targets, checkout }, revisions) => {
    // Each root copies it, and each read of the process's own is a call out of JavaScript.
    const env = { ...options.env };
    const { layout } = checkout.head;
    const outsideExamples = targets.filter(({ path }) => !isExampleFolder(path, true));
    const searchedFolders = new Set(outsideExamples.flatMap(({ path }) => layout.reachedFrom(path)));
    const context = { revisions, env, examples: new Examples(checkout), searchedFolders };
    if (options.fetchModules) return (await import("./fetch-modules.ts")).scanWithDownloads(targets, context, options);
    return targets.map((target) => scanTarget(target, context));
  });
