import type { Attribute, Expression } from "../hcl/syntax.ts";
import { listReferences, toAttribute } from "./graph-nodes.ts";
import type { Declaration } from "./module.ts";
import { type BodyReference, referencesInBody } from "./references.ts";

/** All that a declaration's own text refers to. */
export const referencesOf = ({ syntax }: Declaration): readonly BodyReference[] => listReferences(syntax);

export const referencesOfArgument = (argument: Attribute | undefined): BodyReference[] =>
  argument ? referencesInBody({ attributes: [argument], blocks: [] }) : [];

export const referencesOfValue = (value: Expression): BodyReference[] => referencesOfArgument(toAttribute(value));
