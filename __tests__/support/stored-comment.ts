import { join } from "node:path";
import { renderMarkdown } from "../../src/render/markdown.ts";
import type { Report } from "../../src/report/report.ts";
import { PROJECT } from "./lab.ts";

export const COMMENTS = join(PROJECT, "__tests__/fixtures/comments");

export const commentOf = (report: Report) =>
  renderMarkdown(report, {
    link: ({ line }) => `#L${line}`,
    ruleUrl: (rule) => `../../../docs/rules/${rule}.md`,
    commit: "4f2a9c1",
    reportUrl: "#report",
  });
