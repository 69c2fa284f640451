import type { Waiver } from "../report/finding.ts";
import type { Target } from "../roots/target.ts";
import { worksFrom } from "../rules/index.ts";
import type { Loss } from "../rules/loss.ts";
import { compileCommentAddress, listAddressForms } from "./address-patterns.ts";
import { type ComparedIgnore, getIgnoreScope, listIgnoreScopes, readIgnores } from "./read-ignores.ts";
import type { Waivers } from "./waivers.ts";

interface AddressComment {
  readonly address: string;
  readonly pattern: RegExp;
  /** See `formatReason`. */
  readonly reason: string;
}

/** Returns an empty list unless `comment` is new, is about a loss, and has an address and a reason. */
function compileComment(comment: ComparedIgnore): AddressComment[] {
  const { rule, address, reason } = comment.ignore;
  if (comment.added !== true || !worksFrom(rule, "loss") || address === undefined || reason === "") return [];
  return [{ address, pattern: compileCommentAddress(address), reason: formatReason(comment) }];
}

/**
 * Returns a function that finds what acknowledges one loss in `target`: a `removed` block, or an ignore comment that
 * the pull request adds and that names the address. A comment without an address applies to a whole finding instead.
 */
export function createAcknowledgementFinder(
  target: Target,
  { revisions, layout }: Waivers,
): (loss: Loss) => Waiver | undefined {
  const commentsByScope = new Map<string, AddressComment[]>();
  const listComments = (scope: string): AddressComment[] => {
    const comments = commentsByScope.get(scope) ?? readIgnores(scope, target.tool, revisions).flatMap(compileComment);
    commentsByScope.set(scope, comments);
    return comments;
  };
  const rootComments = listIgnoreScopes(target, layout).flatMap(listComments);
  // Most comments repeat the address of a finding, and there can be one for each of thousands of losses.
  const commentsByAddress = new Map(rootComments.map((comment) => [comment.address, comment]));

  return ({ removedAddress, resource, origin }) => {
    if (removedAddress !== undefined) return { by: "removed", reason: removedAddress };
    const addressForms = listAddressForms(resource.address);
    const isMatch = ({ pattern }: AddressComment): boolean => addressForms.some((form) => pattern.test(form));
    const comment =
      commentsByAddress.get(resource.address) ??
      rootComments.find(isMatch) ??
      (origin.file === undefined ? undefined : listComments(getIgnoreScope(origin.file)).find(isMatch));
    return comment && { by: "comment", reason: comment.reason, added: true };
  };
}

/** Returns the text of a comment after the rule's name, by which a waiver identifies that comment. */
export const formatReason = ({ ignore }: ComparedIgnore): string =>
  ignore.address === undefined ? ignore.reason : `${ignore.address} ${ignore.reason}`;
