import type { ReadFacts, TypePattern } from "./read-facts.ts";

/** By type. */
type Table<Entry> = Readonly<Record<string, Entry>>;

/** An attribute that a plan shows as unknown, although the resource's arguments decide it. */
export interface DerivedAttribute {
  readonly attribute: string;
  readonly argument: string;
  /** A `shuffle` has as many items as the argument, or as `result_count` asks for, in a random order. */
  readonly as: "copy" | "shuffle";
}

export interface SecretGenerator {
  /** Arguments whose purpose is to request a new secret. */
  readonly rotationArguments: readonly string[];
  /** The type also generates name suffixes, so it is a secret only if the resource's name says so. */
  readonly requiresSecretName?: boolean;
}

/**
 * What is known of one provider's types. A type that is not named is judged by its arguments, its stored result
 * and what the pending change touches.
 */
export interface Provider extends ReadFacts {
  /** Data sources that read this machine's files, with the arguments that name them. */
  readonly fileReads?: Table<readonly string[]>;
  /** Those of them whose result is made from all the files together, as an archive is. */
  readonly readsOfManyFiles?: readonly string[];
  /** Data sources that write a file while they are read, with the argument that names it. */
  readonly fileWritingReads?: Table<string>;
  /** Data sources that read what another configuration wrote. */
  readonly foreignReads?: readonly string[];
  /** Data sources whose `id` is a hash of what they read, which another object may share. */
  readonly readsWithHashedId?: readonly string[];
  /** Data sources that list things although their names do not say so, with the attributes that hold the list. */
  readonly listings?: Table<readonly string[]>;
  /** Data sources with a plural name that fail when they find nothing, or that list what every user of them has. */
  readonly neverEmptyListings?: readonly string[];
  /** Data sources that list the zones of a region, with the attributes that hold one name for each zone. */
  readonly zoneListings?: Table<readonly string[]>;
  /** Data sources whose result is a map that the user's own program makes, with the attribute that holds it. */
  readonly programResults?: Table<string>;

  /** Resources whose replacement generates a new password or private key. */
  readonly secretGenerators?: Table<SecretGenerator>;
  /** Resources that write this machine's files, with the argument that names them. */
  readonly fileWriters?: Table<string>;
  /** Each is `type.argument`, whose change replaces the resource. A plan does not say so of one that it creates. */
  readonly replacingArguments?: readonly TypePattern[];
  /** Each is `type.block`: a nested block that the provider leaves out if the source does. Most clouds may fill one in. */
  readonly uncomputedBlocks?: readonly TypePattern[];
  readonly derivedAttributes?: Table<DerivedAttribute>;

  /** Types that hold secrets, whether or not a plan marks them. */
  readonly secretTypes?: readonly TypePattern[];
  /** Each is `type.attribute`: a random value that is often used as a secret, and that no plan marks. */
  readonly generatedSecrets?: readonly TypePattern[];
}
