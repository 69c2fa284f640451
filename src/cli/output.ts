import { renderJson } from "../render/json.ts";
import { code } from "../report/finding.ts";
import { EXIT_CODES, type Report, rootName } from "../report/report.ts";
import { complain, type Terminal } from "./terminal.ts";

type Render = (report: Report) => string;

/** Only the renderer that is asked for is loaded. */
const MACHINE_FORMATS = new Map<string, () => Promise<Render>>([
  ["json", () => Promise.resolve(renderJson)],
  ["markdown", async () => (await import("../render/markdown.ts")).renderMarkdown],
  ["sarif", async () => (await import("../render/sarif.ts")).renderSarif],
]);

export const FORMATS = ["text", ...MACHINE_FORMATS.keys()];

/** Gives the exit code. */
export async function printReport(report: Report, format: string, terminal: Terminal): Promise<number> {
  const render = await MACHINE_FORMATS.get(format)?.();
  const { color } = terminal;
  terminal.out(render ? render(report) : (await import("../render/text.ts")).renderText(report, { color }));
  // A report in another format goes to a file, and the log should still say why the run broke off.
  if (render) {
    for (const error of report.errors) complain(terminal, error);
    for (const root of report.roots) if (root.error) complain(terminal, `${code(rootName(root))}: ${root.error}`);
  }
  return EXIT_CODES[report.verdict];
}
