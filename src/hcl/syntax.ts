import type { Range } from "./source.ts";

export interface Body {
  readonly attributes: readonly Attribute[];
  readonly blocks: readonly Block[];
}

export interface Document extends Body {
  /** The comments, in order. A line comment's range leaves out its line end. */
  readonly comments: readonly Range[];
}

export interface Attribute extends Range {
  readonly name: string;
  readonly value: Expression;
}

export interface Block extends Range, Body {
  readonly type: string;
  readonly labels: readonly string[];
}

export type UnaryOperator = "!" | "-";
export type BinaryOperator = "||" | "&&" | "==" | "!=" | "<" | "<=" | ">" | ">=" | "+" | "-" | "*" | "/" | "%";

interface Node<Kind extends string> extends Range {
  readonly kind: Kind;
}

/** A number, a keyword, a bare object key, or a string or part of a template with nothing interpolated. */
export interface Literal extends Node<"literal"> {
  readonly value: string | number | boolean | null;
}

/** Parts joined into one string. `"${x}"` alone is a `Group`, because it keeps the type of `x`. */
export interface Template extends Node<"template"> {
  readonly parts: readonly Expression[];
}

/** `%{ for }` in a template: the strings that its loop gives, joined. `%{ if }` is a `Conditional`. */
export interface TemplateJoin extends Node<"join"> {
  readonly loop: For;
}

/** Parentheses, or a string that holds one interpolation and nothing else. */
export interface Group extends Node<"group"> {
  readonly inner: Expression;
}

export interface Name extends Node<"name"> {
  readonly name: string;
}

export interface GetAttribute extends Node<"attribute"> {
  readonly object: Expression;
  readonly name: string;
}

/** `x[key]`, and the older `x.0`. */
export interface Index extends Node<"index"> {
  readonly collection: Expression;
  readonly key: Expression;
}

/** `x[*].a` or `x.*.a`. `each` is the chain of steps, starting from a `SplatItem`. */
export interface Splat extends Node<"splat"> {
  readonly collection: Expression;
  readonly each: Expression;
}

export type SplatItem = Node<"item">;

export interface Call extends Node<"call"> {
  /** With its namespace, if any: `provider::aws::arn_parse`. */
  readonly name: string;
  readonly args: readonly Expression[];
  readonly expandsLast: boolean;
}

export interface Unary extends Node<"unary"> {
  readonly operator: UnaryOperator;
  readonly operand: Expression;
}

export interface Binary extends Node<"binary"> {
  readonly operator: BinaryOperator;
  readonly left: Expression;
  readonly right: Expression;
}

export interface Conditional extends Node<"conditional"> {
  readonly condition: Expression;
  readonly whenTrue: Expression;
  readonly whenFalse: Expression;
}

export interface Tuple extends Node<"tuple"> {
  readonly items: readonly Expression[];
}

export interface ObjectItem {
  readonly key: Expression;
  readonly value: Expression;
}

export interface ObjectLiteral extends Node<"object"> {
  readonly items: readonly ObjectItem[];
}

export interface For extends Node<"for"> {
  readonly keyName: string | undefined;
  readonly valueName: string;
  readonly collection: Expression;
  /** Present when the result is an object. */
  readonly key: Expression | undefined;
  readonly value: Expression;
  readonly groups: boolean;
  readonly filter: Expression | undefined;
}

export type Expression =
  | Literal
  | Template
  | TemplateJoin
  | Group
  | Name
  | GetAttribute
  | Index
  | Splat
  | SplatItem
  | Call
  | Unary
  | Binary
  | Conditional
  | Tuple
  | ObjectLiteral
  | For;

/** Any node of the tree that has a range. */
export type Syntax = Expression | Attribute | Block;
