import { join, posix } from "node:path";
import type { Diagnostic } from "../engine/diagnostics.ts";
import { stateSettingsOf } from "../roots/state-settings.ts";
import { savedBackendIn } from "../runner/backend/data-folder.ts";
import type { RootAfterInit } from "../runner/init.ts";
import { isCredentialName } from "../analysis/sensitivity/secret-names.ts";
import { parseUrl, urlsIn } from "./urls.ts";

function givenValues({ target, env, run }: RootAfterInit): string[] {
  const { sources } = run.revisions.head(target.tool);
  return stateSettingsOf({ ...target, env }).backendConfig.flatMap((setting) => {
    if (setting.includes("=")) return [setting.slice(setting.indexOf("=") + 1)];
    const text = sources.read(posix.isAbsolute(setting) ? setting : posix.join(target.path, setting))?.text ?? "";
    return [...text.matchAll(/"((?:[^"\\\n]|\\.)*)"/g)].map(([, value = ""]) => value);
  });
}

/** `init` saves the settings wherever they came from, so a plain one, such as a region, is not taken for a secret. */
function savedValues(root: RootAfterInit): string[] {
  const folder = root.init === "passed" ? root.engineFolder : join(root.run.revisions.top, root.target.path);
  return Object.entries(savedBackendIn(folder)?.config ?? {}).flatMap(([name, value]) =>
    typeof value === "string" && (isCredentialName(name) || parseUrl(value)) ? value : [],
  );
}

const addressesInEnvironment = ({ env }: RootAfterInit): string[] =>
  Object.entries(env).flatMap(([name, value = ""]) => (/^TF_HTTP_\w*ADDRESS$/.test(name) ? value : []));

/** Only the error tells an address that Terragrunt or an expression has put together. */
function addressesInError({ summary, detail }: Diagnostic): string[] {
  const printed = `${summary}\n${detail}`;
  const lines = printed.match(/(Failed to get state:|failed to parse \w*address URL:)\s.*/gi) ?? [];
  return lines.flatMap(urlsIn).map(({ text }) => text);
}

/** What a root's backend is given, beyond what its block may spell out. */
export const backendValues = (root: RootAfterInit): string[] => [
  ...givenValues(root),
  ...savedValues(root),
  ...addressesInEnvironment(root),
  ...(root.init === "failed" ? root.errors.flatMap(addressesInError) : []),
];
