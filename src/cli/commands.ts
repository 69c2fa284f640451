import { Option, type OptionValues } from "commander";
import * as flags from "./flags.ts";
import { describeFailure } from "../pipeline/failure.ts";
import { printableJson } from "../render/json.ts";
import { plainText } from "../render/prose.ts";
import { code } from "../report/finding.ts";
import { errorReport, EXIT_CODES, type Report, rootName } from "../report/report.ts";
import type { Options } from "../settings/options.ts";
import { FORMATS, printReport } from "./output.ts";
import { complain, type Terminal } from "./terminal.ts";

/** Gives the exit code. Each loads its own part of the pipeline, so that a quick command starts quickly. */
type Run = (operands: string[], values: OptionValues, terminal: Terminal) => Promise<number>;

interface Subcommand {
  readonly name: string;
  readonly description: string;
  readonly operands: readonly [syntax: string, description: string];
  readonly flags: () => (Option | Option[])[];
  readonly run: Run;
}

const reporting =
  (mode: Report["mode"], load: () => Promise<(options: Options) => Promise<Report>>): Run =>
  async (directories, values, terminal) => {
    const format = String(values.format);
    try {
      const options = flags.optionsOf(directories, values, terminal);
      return await printReport(await (await load())(options), format, terminal);
    } catch (error) {
      // A program that waits for a report gets one, even for a bad flag.
      if (format === "text") throw error;
      return printReport(errorReport(mode, [describeFailure(error)]), format, terminal);
    }
  };

const ROOTS = ["[dir...]", "root modules to check, affected or not (default: those found under this folder)"] as const;
const planning = (): Option[][] => [flags.choiceFlags(), flags.inputFlags(), flags.backendFlag(), flags.planFlags()];

export const SUBCOMMANDS: readonly Subcommand[] = [
  {
    name: "check",
    description: "plan the root modules, list each change with its cause, and report what is needless or dangerous",
    operands: ROOTS,
    flags: () => [
      flags.formatFlag(FORMATS),
      flags.quietFlag(),
      ...planning(),
      flags.noProofFlag(),
      flags.valuesFlag(),
      flags.verdictFlags("error"),
    ],
    run: reporting("check", async () => (await import("../pipeline/check/index.ts")).check),
  },
  {
    name: "scan",
    description: "look for index risks and missing moved blocks in the source alone: no engine, state or credentials",
    operands: ["[dir...]", "modules to scan, or folders to search for them (default: this folder)"],
    flags: () => [
      flags.formatFlag(FORMATS),
      flags.quietFlag(),
      flags.choiceFlags(),
      flags.inputFlags(),
      flags.fetchFlags(),
      flags.verdictFlags("warning"),
    ],
    run: reporting("scan", async () => (await import("../pipeline/scan/index.ts")).scan),
  },
  {
    name: "fix",
    description: "check, then write the fixes that the engine has confirmed",
    operands: ROOTS,
    flags: () => [
      new Option("--dry-run", "print the diff, and change no file"),
      flags.quietFlag(),
      ...planning(),
      flags.verdictFlags("error"),
    ],
    async run(directories, values, terminal) {
      const { fix } = await import("./fix.ts");
      return fix(flags.optionsOf(directories, values, terminal), values.dryRun === true, terminal);
    },
  },
  {
    name: "verify",
    description: "pass only if the plan that is about to be applied does nothing beyond a reviewed report",
    operands: ["[dir...]", "root modules to verify (default: those that check would plan, and those of the report)"],
    flags: () => [
      new Option("--report <file>", "the reviewed report, as check --format json wrote it").makeOptionMandatory(),
      flags.formatFlag(["text", "json", "markdown"]),
      flags.quietFlag(),
      planning()
        .flat()
        .filter((option) => !option.name().startsWith("proof-")),
    ],
    async run(directories, values, terminal) {
      const { runVerify } = await import("./verify.ts");
      const request = { report: String(values.report), format: String(values.format) };
      return runVerify(request, () => flags.optionsOf(directories, values, terminal), terminal);
    },
  },
  {
    name: "roots",
    description: "list the root modules that check would plan",
    operands: ["[dir...]", "root modules to list, affected or not (default: those found under this folder)"],
    flags: () => [
      flags.formatFlag(["text", "json"]),
      flags.quietFlag(),
      flags.choiceFlags(),
      flags.inputFlags(),
      flags.backendFlag(),
    ],
    async run(directories, values, terminal) {
      const { chooseRoots } = await import("../pipeline/list-roots.ts");
      const { paths, deleted } = await chooseRoots(flags.optionsOf(directories, values, terminal));
      for (const root of deleted) complain(terminal, `${code(rootName(root))} is deleted, so it is not listed.`);
      terminal.out(
        values.format === "json" ? printableJson(paths) : paths.map((path) => `${plainText(path)}\n`).join(""),
      );
      return EXIT_CODES.pass;
    },
  },
  {
    name: "merge",
    description: "print several JSON reports as one",
    operands: ["<report...>", "files that --format json wrote"],
    flags: () => [flags.formatFlag(FORMATS), flags.quietFlag()],
    async run(paths, values, terminal) {
      const { mergeFiles } = await import("./merge.ts");
      return printReport(mergeFiles(terminal.cwd, paths), String(values.format), terminal);
    },
  },
];
