import { createWriteStream, openSync } from "node:fs";
import { execa } from "execa";
import { onExit } from "signal-exit";

export type EnvironmentVariables = Readonly<Record<string, string | undefined>>;

export interface ProcessOptions {
  readonly cwd: string;
  readonly env: EnvironmentVariables;
  readonly timeoutSeconds: number;
  /** Takes the place of `stdout`, so that large output is not held in memory twice. */
  readonly stdoutFile?: string;
  /** If this gives true, the program is stopped, and has not passed. */
  readonly shouldStop?: Promise<boolean>;
}

export interface ProcessResult {
  readonly ok: boolean;
  readonly stdout: string;
  readonly stderr: string;
  /** By `shouldStop`. */
  readonly wasStopped?: boolean;
}

/** The engine could not do its work, for a reason that lies outside the source. */
export class EngineError extends Error {}

// The engines end with 11 when they catch their own panic, and Go with 2 when they do not. Terraform 0.12 prints a banner.
const CAUGHT_PANIC = 11;
const GO_FAILURE = /^(panic|fatal error): /m;
const CRASH_BANNER = /^!+ (TERRAFORM|OPENTOFU) CRASH !+$/m;

// A shell or a version manager passes on the signal that ended the engine as 128 and its number. Terragrunt gives 255.
const PASSED_ON_SIGNAL = 128;

interface Ending {
  readonly signal?: string;
  readonly exitCode?: number;
  readonly stderr: string;
}

/** Why a program did not end by its own choice. What it printed is left out, as a stack trace may hold values. */
function whyCutShort({ signal, exitCode = 0, stderr }: Ending): string | undefined {
  const hasCrashed =
    exitCode === CAUGHT_PANIC ||
    (exitCode === 2 && GO_FAILURE.test(stderr)) ||
    (exitCode !== 0 && CRASH_BANNER.test(stderr));
  const moreMemory = "Lower `parallelism`, or use a machine with more memory.";
  if (hasCrashed && /^fatal error: .*(out of|cannot allocate) memory/m.test(stderr))
    return `The engine ran out of memory. ${moreMemory}`;
  if (hasCrashed)
    return "The engine crashed. Run it yourself in this root to read its report, or try another version of it.";
  if (signal === undefined && exitCode <= PASSED_ON_SIGNAL) return undefined;
  const how = signal ?? `exit code ${exitCode}`;
  return `The engine was killed (${how}). If nobody stopped it, it most likely ran out of memory. ${moreMemory}`;
}

function stopWithChildren(pid: number | undefined): void {
  if (pid === undefined) return;
  if (process.platform === "win32") {
    void execa("taskkill", ["/pid", String(pid), "/t", "/f"], { reject: false, cleanup: false });
    return;
  }
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // The group has ended already.
  }
}

/**
 * Runs a program in a process group of its own, so that a timeout or a signal also ends its providers and their programs.
 * Throws an `EngineError` if it times out, is killed or crashes: what it had printed by then says nothing of the source.
 */
export async function runProcess(
  file: string,
  args: readonly string[],
  options: ProcessOptions,
): Promise<ProcessResult> {
  // A stream with a descriptor is handed to the child itself, which then never waits for this process to read.
  const output =
    options.stdoutFile === undefined ? undefined : createWriteStream("", { fd: openSync(options.stdoutFile, "w") });
  const child = execa(file, args, {
    cwd: options.cwd,
    env: options.env,
    extendEnv: false,
    stdin: "ignore",
    stdout: output ?? "pipe",
    detached: process.platform !== "win32",
    reject: false,
  });
  const forget = onExit(() => {
    stopWithChildren(child.pid);
  });
  let timer: NodeJS.Timeout | undefined;
  const timeout = new Promise<undefined>((resolve) => {
    timer = setTimeout(resolve, Math.min(options.timeoutSeconds * 1000, 2 ** 31 - 1), undefined);
  });
  const stop = new Promise<"stop">((resolve) => {
    void options.shouldStop?.then((shouldStop) => {
      if (shouldStop) resolve("stop");
    });
  });
  const result = await Promise.race([child, timeout, stop]);
  clearTimeout(timer);
  forget();
  output?.close();
  if (result === "stop") {
    stopWithChildren(child.pid);
    return { ok: false, stdout: "", stderr: "", wasStopped: true };
  }
  // An engine that crashes leaves its providers running.
  if (!result || result.failed) stopWithChildren(child.pid);
  if (!result) {
    // A program that left the group could keep the pipes, and so this process, open.
    child.stdout?.destroy();
    child.stderr.destroy();
    const seconds = Math.round(options.timeoutSeconds);
    throw new EngineError(
      `The engine was stopped after ${seconds} seconds. Raise \`timeout-seconds\` if this root needs longer.`,
    );
  }
  const cutShort = whyCutShort(result);
  if (cutShort !== undefined) throw new EngineError(cutShort);
  return {
    ok: !result.failed,
    stdout: result.stdout ?? "",
    stderr: result.stderr || (result.exitCode === undefined ? (result.originalMessage ?? "") : ""),
  };
}
