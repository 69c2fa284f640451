// Terragrunt can render only the work tree, and only once a unit's dependencies have outputs. This evaluates any revision.
import { posix } from "node:path";
import { evaluate } from "../eval/expression.ts";
import { readNamedFile } from "../eval/named-file.ts";
import { Budget, type Environment, orOutOfSteps, OutOfSteps, type Scope } from "../eval/scope.ts";
import { isWhollyKnown, type Mapping, object, string, UNKNOWN, type Value } from "../eval/value.ts";
import { spell } from "../hcl/spelling.ts";
import type { Block, Body, Expression } from "../hcl/syntax.ts";
import { attributeOf, blocksOf, literalString } from "../hcl/walk.ts";
import { isExact } from "./affected/path-pattern.ts";
import { AUTOINCLUDE_FILE, readBody } from "./terragrunt-files.ts";
import {
  pathInWorld,
  standInFor,
  terragruntFunctions,
  type TerragruntWorld,
  textOfValue,
} from "./terragrunt-functions.ts";
import type { Autoinclude } from "./terragrunt-stack.ts";
import { readUnit, type Unit } from "./terragrunt.ts";

/** What all the files of one unit share. */
interface UnitContext {
  readonly world: TerragruntWorld;
  readonly folder: string;
  readonly unit: Unit;
  readonly budget: Budget;
  /** The unit's own file and those that it includes, the one that counts most last. */
  readonly merged: () => readonly ConfigFile[];
}

const MAX_UNIT_STEPS = 2_000_000;

export { textOfValue };

const getMergeStrategy = (include: Block): string | undefined =>
  literalString(attributeOf(include, "merge_strategy")?.value);

/** One of Terragrunt's files, as it evaluates for one unit. */
export class ConfigFile {
  readonly body: Body;
  readonly #environment: Environment;
  readonly #values = new Map<string, Value>();
  #includes: Map<Block, ConfigFile> | undefined;

  /**
   * @param home the folder in which Terragrunt finds the file, which for a template is not its own
   * @param current the folder of the unit, or of the file that is read, that this file belongs to
   * @param autoinclude the block that stands for this file, which Terragrunt evaluates in the scope of its stack
   */
  constructor(
    private readonly context: UnitContext,
    path: string,
    private readonly home: string,
    private readonly current = home,
    private readonly autoinclude?: Autoinclude,
  ) {
    const { world, budget, folder } = context;
    this.body = autoinclude?.body ?? readBody(world.sources, path);
    const parent = (label: string | undefined): string => this.#included(label)?.home ?? home;
    const readConfig = (read: string): Value =>
      this.#once(`file ${read}`, () => new ConfigFile(context, read, posix.dirname(read)).#exposed());
    this.#environment = {
      budget,
      shortCircuits: true,
      revise: world.revise,
      ownFunction: terragruntFunctions(world, { unit: folder, current, parent }, readConfig),
      resolve: (id) => this.#once(id, () => this.#resolve(id)),
      readFile(name) {
        const inside = pathInWorld(world, home, name);
        return inside === undefined ? undefined : readNamedFile(world.sources, ".", inside);
      },
    };
  }

  /** The files that it includes and merges, and then itself. */
  withIncludes(): ConfigFile[] {
    return [
      ...[...this.#includesByBlock()].flatMap(([block, file]) => (getMergeStrategy(block) === "no_merge" ? [] : file)),
      this,
    ];
  }

  /** Lists the files that it includes with `merge_strategy = "deep"`. */
  listDeepIncludes(): ConfigFile[] {
    return [...this.#includesByBlock()].flatMap(([block, file]) => (getMergeStrategy(block) === "deep" ? file : []));
  }

  evaluated(node: Expression): Value {
    const scope: Scope = { environment: this.#environment, bindings: undefined, failures: [] };
    const value = evaluate(node, this.autoinclude ? { ...this.autoinclude.valueScope, failures: [] } : scope);
    if (isWhollyKnown(value) || !this.context.world.usesStandIns) return value;
    // One unknown part must not hide a change of the others.
    const textOfPart = (part: Expression): string => textOfValue(this.evaluated(part)) ?? "";
    if (node.kind === "template") return string(node.parts.map(textOfPart).join(""));
    if (node.kind === "object")
      return object(new Map(node.items.map((item) => [textOfPart(item.key), this.evaluated(item.value)])));
    return value.kind === "unknown" ? standInFor(spell(node)) : value;
  }

  argumentsOf({ attributes }: Body): Mapping {
    return object(new Map(attributes.map(({ name, value }) => [name, this.evaluated(value)])));
  }

  /** A part such as `remote_state`, which may be written as a block or as an argument. Labelled blocks make a map. */
  part(name: string): Value | undefined {
    const argument = attributeOf(this.body, name);
    const blocks = blocksOf(this.body, name);
    const [first] = blocks;
    if (!first) return argument && this.evaluated(argument.value);
    if (first.labels.length === 0) return this.argumentsOf(first);
    return object(new Map(blocks.map((block) => [block.labels[0] ?? "", this.argumentsOf(block)])));
  }

  /** What `read_terragrunt_config` and an exposed `include` give. */
  #exposed(): Value {
    const locals = blocksOf(this.body, "locals")
      .flatMap(({ attributes }) => attributes)
      .map(({ name }): [string, Value] => [name, this.#environment.resolve(`local.${name}`)]);
    const parts = ["inputs", "remote_state", "generate"].flatMap((name): [string, Value][] => {
      const value = this.part(name);
      return value ? [[name, value]] : [];
    });
    return object(new Map([["locals", object(new Map(locals))], ...parts]));
  }

  #includesByBlock(): ReadonlyMap<Block, ConfigFile> {
    if (this.#includes) return this.#includes;
    const includes = (this.#includes = new Map<Block, ConfigFile>());
    for (const block of blocksOf(this.body, "include")) {
      const written = attributeOf(block, "path");
      const text = written && textOfValue(this.evaluated(written.value));
      const path = text === undefined ? undefined : pathInWorld(this.context.world, this.home, text);
      if (path !== undefined)
        includes.set(block, new ConfigFile(this.context, path, posix.dirname(path), this.current));
    }
    return includes;
  }

  #included(label: string | undefined): ConfigFile | undefined {
    return [...this.#includesByBlock()].find(([{ labels }]) => label === undefined || labels[0] === label)?.[1];
  }

  #resolve(id: string): Value {
    const [kind, name = ""] = id.split(".");
    switch (kind) {
      case "local": {
        const [local] = blocksOf(this.body, "locals").flatMap((block) => attributeOf(block, name) ?? []);
        const value = local ? this.evaluated(local.value) : UNKNOWN;
        return this.context.world.revise?.(value, name) ?? value;
      }
      case "include":
        return this.#includeValue(name);
      case "feature":
        return this.#feature(name);
      case "values": {
        const given = this.context.unit.generated?.values(name) ?? [];
        const [text] = given;
        if (text !== undefined && given.length === 1 && isExact(text)) return string(text);
        return this.context.world.usesStandIns ? standInFor([id, ...given].join()) : UNKNOWN;
      }
      default:
        return UNKNOWN;
    }
  }

  /** After an `include` with no label comes a part of the file, as in `include.locals`. */
  #includeValue(name: string): Value {
    const labelled = this.#included(name);
    if (labelled) return labelled.#exposed();
    const bare = this.#included(undefined);
    const exposed = bare && bare.#exposed();
    return (exposed?.kind === "object" ? exposed.entries.get(name) : undefined) ?? UNKNOWN;
  }

  /** Terragrunt itself has to say what it makes of a flag that the environment sets. */
  #feature(name: string): Value {
    const { world, merged } = this.context;
    if ([world.env.TG_FEATURE, world.env.TERRAGRUNT_FEATURE].some((flags) => flags?.includes(name))) return UNKNOWN;
    const defaults = merged().flatMap((file) =>
      blocksOf(file.body, "feature")
        .filter(({ labels }) => labels[0] === name)
        .flatMap((block) => file.argumentsOf(block).entries.get("default") ?? []),
    );
    return object(new Map([["value", defaults.at(-1) ?? UNKNOWN]]));
  }

  /** A value that needs itself is unknown. */
  #once(id: string, compute: () => Value): Value {
    const known = this.#values.get(id);
    if (known) return known;
    this.#values.set(id, UNKNOWN);
    const value = compute();
    this.#values.set(id, value);
    return value;
  }
}

/**
 * Works something out from the files that Terragrunt merges for a unit, of which the last counts most. Nothing if
 * that takes too many steps.
 *
 * @param includes the files to merge if this revision has no unit in that folder
 */
export function fromUnitConfig<Result>(
  world: TerragruntWorld,
  folder: string,
  work: (files: readonly ConfigFile[]) => Result,
  includes: readonly string[] = [],
): Result | undefined {
  const unit = readUnit(world.sources, folder);
  let files: readonly ConfigFile[] = [];
  const context = { world, folder, unit, budget: new Budget(MAX_UNIT_STEPS), merged: () => files };
  const result = orOutOfSteps(() => {
    files =
      unit.file === undefined
        ? includes.map((path) => new ConfigFile(context, path, posix.dirname(path), folder))
        : new ConfigFile(context, unit.file, folder).withIncludes();
    const autoinclude = unit.generated?.autoinclude;
    const autoincludePath = unit.files.find((path) => posix.basename(path) === AUTOINCLUDE_FILE) ?? autoinclude?.path;
    if (autoincludePath !== undefined)
      files = [...files, new ConfigFile(context, autoincludePath, folder, folder, autoinclude)];
    return work(files);
  });
  return result instanceof OutOfSteps ? undefined : result;
}
