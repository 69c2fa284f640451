import { afterAll, beforeAll } from "@jest/globals";
import type { Env } from "./lab.ts";
import type { Scenario } from "./recorded.ts";

/**
 * Starts a server for the enclosing tests if RECORD is set. Returns a function that points a scenario at that server.
 * Its `env` is not enumerable, because a fixture is identified by the scenario's JSON and the port differs in each run.
 */
export function useRecordingServer(startServer: () => Promise<{ env: Env; stop: () => unknown }>) {
  let server: Awaited<ReturnType<typeof startServer>> | undefined;
  beforeAll(async () => {
    if (process.env.RECORD) server = await startServer();
  });
  afterAll(async () => {
    await server?.stop();
  });
  return (scenario: Scenario): Scenario => Object.defineProperty({ ...scenario }, "env", { value: server?.env });
}

export const requireProvider = (name: string, version: string) => `terraform {
  required_providers {
    ${name} = { source = "hashicorp/${name}", version = "${version}" }
  }
}
`;
