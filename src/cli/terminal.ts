import { plainText, proseToText } from "../render/prose.ts";
import type { Prose } from "../report/finding.ts";

/** All that the CLI knows of the process around it. */
export interface Terminal {
  readonly cwd: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Whether standard output shows colours. */
  readonly color: boolean;
  readonly out: (text: string) => void;
  readonly err: (text: string) => void;
}

export function processTerminal(): Terminal {
  const { stdout, stderr, env } = process;
  // A reader such as `head` may leave early, and the exit code must still give the verdict.
  stderr.on("error", () => undefined);
  stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") return;
    stderr.write(`plangate: the report could not be written: ${error.message}\n`);
    process.once("exit", () => (process.exitCode = 2));
  });
  return {
    cwd: process.cwd(),
    env,
    color: stdout.isTTY ? stdout.hasColors() : !["", "0", "false"].includes(env.FORCE_COLOR ?? ""),
    out: (text) => void stdout.write(text),
    err: (text) => void stderr.write(text),
  };
}

export function showProgress({ err }: Terminal, line: string): void {
  err(`${plainText(line)}\n`);
}

export function complain({ err }: Terminal, message: Prose): void {
  err(`plangate: ${proseToText(message)}\n`);
}
