import { archiveProvider } from "./archive.ts";
import { awsProvider } from "./aws.ts";
import { azapiProvider } from "./azapi.ts";
import { azureadProvider } from "./azuread.ts";
import { azurermProvider } from "./azurerm.ts";
import { cloudinitProvider } from "./cloudinit.ts";
import { ctProvider } from "./ct.ts";
import { DATA_HOLDERS_BY_PROVIDER } from "./data-holders/index.ts";
import { dnsProvider } from "./dns.ts";
import { externalProvider } from "./external.ts";
import { githubProvider } from "./github.ts";
import { googleProvider } from "./google.ts";
import { helmProvider } from "./helm.ts";
import { httpProvider } from "./http.ts";
import { kubectlProvider } from "./kubectl.ts";
import { kubernetesProvider } from "./kubernetes.ts";
import { localProvider } from "./local.ts";
import { nullProvider } from "./null.ts";
import type { Provider } from "./provider.ts";
import { randomProvider } from "./random.ts";
import { shellProvider } from "./shell.ts";
import { templateProvider } from "./template.ts";
import { terraformProvider } from "./terraform.ts";
import { tfeProvider } from "./tfe.ts";
import { timeProvider } from "./time.ts";
import { tlsProvider } from "./tls.ts";
import { matching } from "./type-patterns.ts";
import { vaultProvider } from "./vault.ts";

// The providers' facts, joined into one look-up for each. `Provider` says what each of them means.
// The facts to which a config file can add are looked up through `ReadKnowledge`.

export const PROVIDERS: readonly Provider[] = [
  archiveProvider,
  awsProvider,
  azapiProvider,
  azureadProvider,
  azurermProvider,
  cloudinitProvider,
  ctProvider,
  dnsProvider,
  externalProvider,
  githubProvider,
  googleProvider,
  helmProvider,
  httpProvider,
  kubectlProvider,
  kubernetesProvider,
  localProvider,
  nullProvider,
  randomProvider,
  shellProvider,
  templateProvider,
  terraformProvider,
  tfeProvider,
  timeProvider,
  tlsProvider,
  vaultProvider,
];

const setOf = (pick: (provider: Provider) => readonly string[] | undefined): ReadonlySet<string> =>
  new Set(PROVIDERS.flatMap((provider) => pick(provider) ?? []));

const tableOf = <Entry>(
  pick: (provider: Provider) => Readonly<Record<string, Entry>> | undefined,
): ReadonlyMap<string, Entry> => new Map(PROVIDERS.flatMap((provider) => Object.entries(pick(provider) ?? {})));

export const PROVIDERS_WITH_SEPARATE_SERVICES = setOf(({ name, hasSeparateServices }) =>
  hasSeparateServices ? [name] : [],
);

export const COMPUTING_READS = matching(setOf(({ computingReads }) => computingReads));
export const FILE_READS = tableOf(({ fileReads }) => fileReads);
export const READS_OF_MANY_FILES = setOf(({ readsOfManyFiles }) => readsOfManyFiles);
export const FILE_WRITING_READS = tableOf(({ fileWritingReads }) => fileWritingReads);
export const PROGRAM_READS = matching(setOf(({ programReads }) => programReads));
export const FOREIGN_READS = setOf(({ foreignReads }) => foreignReads);
export const READS_WITH_HASHED_ID = setOf(({ readsWithHashedId }) => readsWithHashedId);
export const LISTINGS = tableOf(({ listings }) => listings);
export const NEVER_EMPTY_LISTINGS = setOf(({ neverEmptyListings }) => neverEmptyListings);
export const ZONE_LISTINGS = tableOf(({ zoneListings }) => zoneListings);
export const PROGRAM_RESULTS = tableOf(({ programResults }) => programResults);

export const HOLDS_DATA = matching([...DATA_HOLDERS_BY_PROVIDER.values()].flatMap(({ types }) => types));
export const SECRET_GENERATORS = tableOf(({ secretGenerators }) => secretGenerators);
export const FILE_WRITERS = tableOf(({ fileWriters }) => fileWriters);
export const STATE_ONLY_RESOURCES = matching(setOf(({ stateOnlyResources }) => stateOnlyResources));
export const REPLACING_ARGUMENTS = matching(setOf(({ replacingArguments }) => replacingArguments));
export const UNCOMPUTED_BLOCKS = matching(setOf(({ uncomputedBlocks }) => uncomputedBlocks));
export const DERIVED_ATTRIBUTES = tableOf(({ derivedAttributes }) => derivedAttributes);

export const SECRET_TYPES = matching(["*sensitive*", ...setOf(({ secretTypes }) => secretTypes)]);
export const GENERATED_SECRETS = matching(setOf(({ generatedSecrets }) => generatedSecrets));
