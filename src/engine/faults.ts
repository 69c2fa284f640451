import type { Diagnostic } from "./diagnostics.ts";

/** Errors of syntax and structure. Their text is made from the source alone, never from a value. */
const STRUCTURAL =
  /^(Unsupported (argument|block type|Terraform Core version|OpenTofu Core version|operator)|Missing (required argument|resource instance key|newline|item separator|attribute separator|expression|name for|false expression|key\/value)|Reference to |Duplicate (?!object key)|Attribute redefined|Argument (or block )?definition required|Unclosed |Unterminated |Unbalanced |Extra(neous)? |Invalid (expression|character|reference|block definition|argument name|single-argument|multi-line string|escape|resource type|data source$|type spec|combination|depends_on|version constraint|module source)|No value for required variable|Call to unknown function|(Not enough|Too many) function arguments|Cycle|Self-referential|Unreadable module directory|Variables not allowed|Function calls not allowed|Output refers to sensitive|Module is incompatible|Moved object|Ambiguous move|Unexpected resource instance key|Instance cannot be destroyed|Insufficient (?!rights)|Too many )/;

/** Errors of evaluation. The source is at fault, and their text may quote values. */
const EVALUATION =
  /^(Invalid (index|count argument|for_each |function argument|value for|operand|template|'for'|dynamic for_each|default value)|Error in function call|Unsupported attribute|Missing map element|Attempt to |Inconsistent conditional|Incorrect (attribute value|condition|key) type|Null |Splat of null|Iteration over|Duplicate object key|Operation failed|no change found for |(Resource|Module output value) (pre|post)condition failed)/;

/** A version or a name that no registry has is the source's fault; a registry out of reach is not. */
const UNMET_REQUIREMENT =
  /no available releases match|does not have a provider named|does not match configured version constraint|no available version of module|Module not found|was not found in any of the search locations/i;

/** Phrases, not words: an error quotes the user's own names, and a file may well be called "credentials". */
const ENVIRONMENT =
  /no valid credential|(retriev|refresh|load|find|validat|invalid|missing)\w* (\w+ ){0,2}credentials|credentials (were|are|not)|NoCredentialProviders|access ?denied|\bunauthorized|\bforbidden:|(failed to|unable to|could not) authenticate|authentication (failed|required)|authorization ?failed|permission denied|not authorized|expired ?token|token (has|is) (expired|invalid)|invalidclienttokenid|signaturedoesnotmatch|authfailure|(status ?code|error)[:= ]+(40[13]|429|5\d\d)\b|(dial|read|write) tcp|no such host|connection (refused|reset)|closed network connection|unexpected EOF|network is unreachable|i\/o timeout|timed out|timeout (exceeded|while)|deadline exceeded|tls handshake|x509:|throttling(exception|:)|rate (limit )?exceeded|service unavailable|request send failed|exceeded maximum number of attempts|no space left/i;

/** A provider's process that ended or never started. The engine reports it at whichever block was being planned. */
const LOST_PROVIDER =
  /plugin did not respond|plugin crashed|^Plugin error$|^Request cancelled$|rpc error: code = (Unavailable|Canceled)|transport is closing|Failed to load plugin schemas|failed to instantiate provider|Unrecognized remote plugin message/im;

/** A program of a data source that the system ended. */
const KILLED_PROGRAM = /^State: signal: killed$|cannot allocate memory/m;

const textOfError = ({ summary, detail }: Diagnostic): string => `${summary}\n${detail}`;

export const isLostProcess = (diagnostic: Diagnostic): boolean =>
  !isLanguageError(diagnostic) && [LOST_PROVIDER, KILLED_PROGRAM].some((sign) => sign.test(textOfError(diagnostic)));

export const isChecksumMismatch = (diagnostic: Diagnostic): boolean =>
  /match\s+any\s+of\s+the\s+checksums/.test(textOfError(diagnostic));

/** The workspace that was selected for `init` is not in the backend. Older engines try to ask for another. */
export const isMissingWorkspace = ({ summary }: Diagnostic): boolean =>
  /^(Currently selected workspace .* does not exist|Failed to select workspace|No existing workspaces|Invalid workspace selection)/.test(
    summary,
  );

/** The refusals with which HCP Terraform meets a plan that it would have to run itself. None is made of a local plan. */
export const needsRemoteRun = ({ summary }: Diagnostic): boolean =>
  /^(Custom parallelism values are currently not|Insufficient rights to generate a plan|Saved plans not allowed|Saving a generated plan is currently not)/.test(
    summary,
  );

// gcs, azurerm and kubernetes take a lock in `init` only after they have read the state and found none.
const NO_STATE = new Map([
  ["gcs", /writing "gs:[^"]*\.tflock" failed/],
  ["azurerm", /failed to lock azure state/],
  ["kubernetes", /cannot (get|create|update) resource "leases"/],
  ["pg", /relation "[^"]*\.states" does not exist/],
]);

/** The type of the backend that shows by this error that it has no state. A state that cannot be read gives another. */
export function backendWithoutState(diagnostic: Diagnostic): string | undefined {
  const text = textOfError(diagnostic).replace(/\s+/g, " ");
  return [...NO_STATE].find(([, sign]) => sign.test(text))?.[0];
}

/** The engine could not use the backend, the state or its own folder, and so never began to plan. */
export const isAboutBackend = ({ summary, context = "" }: Diagnostic): boolean =>
  /backend|state|initiali[sz]ation|not installed/i.test(summary) && !/^(resource|data) /.test(context);

export const isStructural = ({ summary }: Diagnostic): boolean => STRUCTURAL.test(summary);

/** An error of the language itself, rather than one from a provider or a backend. */
export const isLanguageError = (diagnostic: Diagnostic): boolean =>
  isStructural(diagnostic) || EVALUATION.test(diagnostic.summary);

export const isUnknownRepetition = ({ summary, detail }: Diagnostic): boolean =>
  /^Invalid (count|for_each) argument/.test(summary) && /determined until apply|known only after apply/.test(detail);

/** Whether the pull request can mend an error, or credentials, the backend or the network must. */
export function isSourceFault(diagnostic: Diagnostic): boolean {
  if (isLanguageError(diagnostic)) return true;
  if (ENVIRONMENT.test(textOfError(diagnostic)) || isLostProcess(diagnostic)) return false;
  if (UNMET_REQUIREMENT.test(textOfError(diagnostic))) return true;
  if (
    /^Failed to (download|install|query)|backend|state/i.test(diagnostic.summary) &&
    !/^(resource|data) /.test(diagnostic.context ?? "")
  )
    return false;
  return diagnostic.file !== undefined && !/^(provider|terraform)\b/.test(diagnostic.context ?? "");
}

/** A connection that broke in the middle of a call. It is worth one more plan, as a required check must not fail by chance. */
export const isTransient = (diagnostic: Diagnostic): boolean =>
  !isLanguageError(diagnostic) &&
  /connection reset|closed network connection|unexpected EOF/.test(diagnostic.summary + diagnostic.detail);

export const isFailedConnection = (diagnostic: Diagnostic): boolean =>
  /connection refused|cluster unreachable|no (client )?config/i.test(textOfError(diagnostic));
