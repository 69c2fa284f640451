import type { PlannedRoot } from "../analysis/planned-root.ts";
import { listRepositoryStrings } from "../analysis/sensitivity/repository-strings.ts";
import { listSensitiveStrings } from "../analysis/sensitivity/sensitive-strings.ts";
import type { RootAfterInit } from "../runner/init.ts";
import { backendValues } from "./backend-values.ts";
import { asSecrets, joinSecrets, scrub, type Secrets } from "./secrets.ts";
import { credentialsInUrl, parseUrl } from "./urls.ts";

/** Converts the sensitive strings of `root` to the `Secrets` that `scrub` removes. */
export function knownSecrets(prepared: RootAfterInit, root: PlannedRoot): Secrets {
  const { env, supplied, run } = prepared;
  // After a failed `init`, `root.facts` has no `repository`, and every file would count as tracked.
  const rootSources = { ...root.facts, repository: root.facts.repository ?? run.revisions };
  let repositoryStrings: string[] | undefined;
  const getRepositoryStrings = (): string[] => (repositoryStrings ??= listRepositoryStrings(rootSources));
  const backendSettings = backendValues(prepared);
  const privateUrls = backendSettings.filter((value) => parseUrl(value) && !getRepositoryStrings().includes(value));
  const groups = listSensitiveStrings(root, {
    env,
    supplied,
    initEnv: run.settings.initEnv,
    tokens: run.settings.secrets,
    backendValues: [...backendSettings, ...privateUrls.flatMap(credentialsInUrl)],
  });
  const { hidden } = joinSecrets(...groups.map(({ values, label }) => asSecrets(values, label)));
  const certain = asSecrets(groups.flatMap(({ values, isCertain }) => (isCertain ? values : [])));
  // With `TF_VAR_env=prod`, the literal "prod" in the configuration is not a secret.
  const uncertain = [...hidden.keys()].filter((value) => !certain.hidden.has(value));
  const containsUncertain = (literal: string): boolean => uncertain.some((value) => literal.includes(value));
  const literals = uncertain.length > 0 ? getRepositoryStrings().filter(containsUncertain) : [];
  return { hidden, harmless: new Set(literals.filter((literal) => scrub(literal, certain) === literal)) };
}
