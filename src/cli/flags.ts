import { Option, type OptionValues } from "commander";
import { tokensIn } from "../redaction/tokens.ts";
import { type InputReader, parseInputs } from "../settings/inputs.ts";
import type { Options } from "../settings/options.ts";
import { showProgress, type Terminal } from "./terminal.ts";

const repeatable = (flags: string, description: string): Option =>
  new Option(flags, `${description} (repeatable)`).argParser((value, earlier: string[] | undefined) => [
    ...(earlier ?? []),
    value,
  ]);

const grouped = (heading: string, options: readonly Option[]): Option[] =>
  options.map((option) => option.helpGroup(`${heading}:`));

// Values are checked by the schema that the config file and the Action share, not here.

export const choiceFlags = (): Option[] =>
  grouped("Choosing roots", [
    new Option("--base <ref>", "compare the work tree with its merge base with this git revision"),
    new Option("--config-file <file>", "the config file (default: .plangate.yml at the repository's top)"),
  ]);

export const inputFlags = (): Option[] =>
  grouped("Inputs", [
    new Option(
      "--tool <name>",
      "terraform or tofu (default: the one on PATH; with both, the one that the root's files point to)",
    ),
    new Option("--workspace <name>", "the workspace to select; it is never created"),
    repeatable("--var-file <file>", "a file of variables, from each root's folder"),
    repeatable("--var <name=value>", "a variable, whose value is never shown"),
  ]);

export const backendFlag = (): Option[] =>
  grouped("Inputs", [repeatable("--backend-config <file|key=value>", "passed to init")]);

export const planFlags = (): Option[] =>
  grouped("Planning", [
    repeatable("--init-env <NAME=value>", "an environment variable for init alone"),
    new Option("--plan-file <file>", "read this binary or JSON plan in place of making one"),
    new Option("--parallelism <count>", "how many roots to plan at once (default: two for each core, up to 8)"),
    new Option("--timeout-seconds <seconds>", "stop an engine's command after this long (default: 1800)"),
    new Option("--proof-seconds <seconds>", "the time for the plans that confirm fixes (default: 600)"),
    new Option("--proof-refresh", "have each of those plans refresh, and not start from what the first plan saw"),
  ]);

export const fetchFlags = (): Option[] =>
  grouped("Downloaded modules", [
    new Option("--fetch-modules", "have the engine download the modules into a private folder, and look into them"),
    repeatable("--init-env <NAME=value>", "an environment variable for that download alone"),
    new Option("--timeout-seconds <seconds>", "stop a download after this long (default: 1800)"),
  ]);

export const valuesFlag = (): Option[] =>
  grouped("The report", [
    new Option("--values <show|hide>", "show the values that are known to be safe (default: show)"),
  ]);

export const noProofFlag = (): Option[] =>
  grouped("Planning", [new Option("--no-proof", "make no further plan to confirm a fix or a witness")]);

export const verdictFlags = (failOn: string): Option[] =>
  grouped("The verdict", [
    new Option("--fail-on-severity <severity>", `error, warning or notice (default: ${failOn})`),
    new Option("--warn-only", "report findings without failing; a failed plan still fails"),
    new Option("--only-new", "make a warning of each error that a check of the base would find too"),
  ]);

export const formatFlag = (formats: readonly string[]): Option =>
  new Option("-f, --format <format>", "how to print the result").choices(formats).default("text");

export const quietFlag = (): Option => new Option("-q, --quiet", "print no progress");

const flagName = (input: string): string => (input === "variables" ? "var" : input);

/** Throws a `Refusal` that names a flag with a bad value. */
export function optionsOf(directories: readonly string[], flags: OptionValues, terminal: Terminal): Options {
  const { cwd, env } = terminal;
  const read: InputReader = (input): unknown => flags[new Option(`--${flagName(input)}`).attributeName()];
  return {
    ...parseInputs(read, (input) => `--${flagName(input)}`),
    cwd,
    directories,
    env,
    secrets: tokensIn(env),
    progress(line) {
      if (flags.quiet !== true) showProgress(terminal, line);
    },
  };
}
