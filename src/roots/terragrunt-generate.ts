import { holdsSecret, isMapping, type Value } from "../eval/value.ts";
import { attributeOf, blocksOf } from "../hcl/walk.ts";
import { type ConfigFile, fromUnitConfig, textOfValue } from "./terragrunt-config.ts";
import { isRemoteSource } from "./terragrunt-files.ts";
import type { TerragruntWorld } from "./terragrunt-functions.ts";

/** The files that Terragrunt writes into the module of a unit. */
export interface GeneratedFiles {
  /** The `contents` of each `generate` block by its `path`, or `undefined` if they are unknown or secret. */
  readonly contents: ReadonlyMap<string, string | undefined>;
  /** False if a hook, or a block with an unknown `path`, may write further files. */
  readonly isComplete: boolean;
}

const getMember = (value: Value | undefined, name: string): Value | undefined =>
  value && isMapping(value) ? value.entries.get(name) : undefined;

/** Returns true if the unit in `directory` downloads its module. */
export function hasRemoteSource(world: TerragruntWorld, directory: string): boolean {
  const evaluateSource = (file: ConfigFile): Value[] =>
    blocksOf(file.body, "terraform")
      .flatMap((block) => attributeOf(block, "source") ?? [])
      .map(({ value }) => file.evaluated(value));
  const source = fromUnitConfig(world, directory, (files) => files.flatMap(evaluateSource).at(-1));
  return isRemoteSource(textOfValue(source) ?? "");
}

/** Evaluates the `generate` blocks of the unit in `directory` and of the files that it includes. */
export function evaluateGeneratedFiles(world: TerragruntWorld, directory: string): GeneratedFiles {
  const generatedFiles = fromUnitConfig(world, directory, (files) => {
    const parts = files.flatMap((file) => file.part("generate") ?? []);
    const blocksByLabel = new Map(parts.flatMap((part) => (isMapping(part) ? [...part.entries] : [])));
    const backends = files.flatMap((file) => getMember(file.part("remote_state"), "generate") ?? []);
    const entries = [...backends, ...blocksByLabel.values()]
      .filter((block) => textOfValue(getMember(block, "disable")) !== "true")
      .map((block) => {
        const value = getMember(block, "contents");
        const isSafe = value !== undefined && !block.secret && !holdsSecret(value);
        return [textOfValue(getMember(block, "path")) ?? "", isSafe ? textOfValue(value) : undefined] as const;
      });
    const hasHook = files
      .flatMap(({ body }) => blocksOf(body, "terraform"))
      .some(({ blocks }) => blocks.some(({ type }) => type.endsWith("_hook")));
    const contents = new Map(entries);
    const hasUnknownPath = contents.delete("") || !parts.every(isMapping);
    return { contents, isComplete: files.length > 0 && !hasHook && !hasUnknownPath };
  });
  return generatedFiles ?? { contents: new Map(), isComplete: false };
}
