import { resolve } from "node:path";
import { getInput } from "@actions/core";
import type { EnvironmentVariables } from "../engine/process.ts";
import { fromTop, leavesTop } from "../git/paths.ts";
import { tokensIn } from "../redaction/tokens.ts";
import { parseInputs } from "../settings/inputs.ts";
import type { Options } from "../settings/options.ts";
import { type CheckedOutCommit, prepareCheckout } from "./checkout.ts";
import { formsOfToken, signedIn, trusting, withoutCredentials } from "./environment.ts";
import { isPrivateRepository, type Subject } from "./event.ts";
import type { ActionInputs } from "./inputs.ts";
import { progress } from "./job.ts";
import { providerStoreFor } from "./provider-store.ts";
import { freshWorkspace, topOfCheckout } from "./workspace.ts";

export const workspaceFolder = (): string => resolve(process.env.GITHUB_WORKSPACE ?? ".");

/** Checks the subject out, and gives what the pipeline needs to work there. Throws a `Refusal`. */
export async function prepareOptions(
  token: string,
  inputs: ActionInputs,
  subject: Subject,
): Promise<{ checkout: CheckedOutCommit; options: Options }> {
  const shared = parseInputs(getInput);
  const workspace = workspaceFolder();
  const envAt = (top: string): EnvironmentVariables => trusting(withoutCredentials(process.env, token), top);
  const top = topOfCheckout(workspace, inputs["working-directory"][0]);
  const fresh = freshWorkspace(workspace, { cwd: top, env: signedIn(envAt(top), token) });
  const cwd = fresh ?? top;
  const env = envAt(cwd);
  const inCheckout = (path: string): string => {
    const relative = fromTop(workspace, resolve(workspace, path));
    return resolve(leavesTop(relative) ? workspace : (fresh ?? workspace), relative);
  };

  const checkout = await prepareCheckout({ cwd, env: signedIn(env, token) }, subject, shared.base);
  const options: Options = {
    ...shared,
    cwd,
    directories: inputs["working-directory"].map(inCheckout),
    configFile: shared.configFile && inCheckout(shared.configFile),
    planFile: shared.planFile && resolve(workspace, shared.planFile),
    base: checkout.base,
    queueBase: checkout.queueBase,
    env,
    secrets: [...formsOfToken(token), ...tokensIn(process.env)],
    // Anyone can read the comments, the logs and the artifacts of a public repository.
    defaultValues: isPrivateRepository() ? "show" : "hide",
    providerStore: inputs["cache-providers"] ? providerStoreFor(subject) : undefined,
    progress,
  };
  return { checkout, options };
}
