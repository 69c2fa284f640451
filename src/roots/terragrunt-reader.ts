import { posix } from "node:path";
import { foldersAbove } from "../git/paths.ts";
import type { Attribute, Body } from "../hcl/syntax.ts";
import { allAttributes, attributeOf, blocksOf } from "../hcl/walk.ts";
import type { Sources } from "../modules/sources.ts";
import { PathMentions } from "./affected/path-mentions.ts";
import { anchored, isExact, resolvePattern } from "./affected/path-pattern.ts";
import { possibleTexts, remembering, type Texts, type TextScope, UNKNOWN_TEXTS } from "./affected/possible-texts.ts";
import { readBody } from "./terragrunt-files.ts";

/** The texts that a stack passes to a template under one name. */
export type StackValues = (name: string) => Texts;

export const NO_VALUES: StackValues = () => UNKNOWN_TEXTS;

/** A file of Terragrunt, with what names and functions mean in it. */
export interface ReadFile {
  readonly path: string;
  readonly body: Body;
  readonly scope: TextScope;
}

/** Reads the files of one unit or stack, and each that they include or read. Functions in all of them answer for its folder. */
export class TerragruntReader {
  readonly mentions: PathMentions;
  readonly includes: string[] = [];
  /** Each file comes after those that it includes. */
  readonly files: ReadFile[] = [];
  readonly #remember = remembering();

  constructor(
    private readonly sources: Sources,
    private readonly folder: string,
    private readonly values: StackValues,
  ) {
    this.mentions = new PathMentions(sources, folder);
  }

  /** Those of the texts that are wholly known, as paths from the top. */
  exactPaths(texts: Texts): string[] {
    return texts.flatMap((text) => resolvePattern(this.folder, text) ?? []).filter(isExact);
  }

  /**
   * Gives the texts of the file's locals.
   *
   * @param home the folder in which Terragrunt finds the file, which for a template is not its own
   */
  read(path: string, home = posix.dirname(path)): Texts {
    return this.#remember(path, () => {
      const body = readBody(this.sources, path);
      const locals = blocksOf(body, "locals").flatMap(({ attributes }) => attributes);
      const scope = this.#scopeOf(path, home, locals);
      const file = { path, body, scope };
      this.mentions.add([path], false, ".");
      for (const included of this.exactPaths(textsIn(file, "include", "path"))) {
        this.includes.push(included);
        this.read(included);
      }
      this.files.push(file);
      for (const { value } of allAttributes(body)) this.mentions.addCalls(value, scope);
      return locals.flatMap(({ value }) => possibleTexts(value, scope));
    });
  }

  #scopeOf(path: string, home: string, locals: readonly Attribute[]): TextScope {
    const scope: TextScope = {
      lookUp: ([kind, name = ""]) => {
        if (kind === "values") return this.values(name);
        if (kind === "include") return this.#localsOf(this.includes);
        const local = kind === "local" ? locals.find((attribute) => attribute.name === name) : undefined;
        return local && this.#remember(`${path}\0${name}`, () => possibleTexts(local.value, scope));
      },
      call: (name, [first]) => this.#call(name, first, home),
    };
    return scope;
  }

  #localsOf(paths: readonly string[]): Texts {
    return [...paths.flatMap((path) => this.read(path)), ...UNKNOWN_TEXTS];
  }

  #call(name: string, first: Texts | undefined, home: string): Texts | undefined {
    const { folder } = this;
    switch (name) {
      case "find_in_parent_folders":
        return (first ?? ["terragrunt.hcl"]).flatMap((file) => this.#findInParents(file));
      case "read_terragrunt_config":
        return this.#localsOf(this.exactPaths(first ?? []));
      case "get_terragrunt_dir":
      case "get_original_terragrunt_dir":
        return [anchored(folder)];
      case "get_parent_terragrunt_dir":
        return [anchored(home)];
      case "get_repo_root":
      case "get_path_to_repo_root":
        return [anchored(".")];
      case "path_relative_to_include":
        return [posix.relative(`/${home}`, `/${folder}`) || "."];
      case "path_relative_from_include":
        return [posix.relative(`/${folder}`, `/${home}`) || "."];
      default:
        return undefined;
    }
  }

  /** The nearer places count too, because a file that appears or disappears there changes the answer. */
  #findInParents(name: string): Texts {
    const { sources } = this;
    const places = foldersAbove(this.folder).map((parent) => posix.join(parent, name));
    const found = places.findIndex((path) => sources.read(path) !== undefined || sources.list(path).length > 0);
    this.mentions.add(found === -1 ? places : places.slice(0, found + 1), false, ".");
    return places.slice(found, found + 1).map(anchored);
  }
}

/** The texts that an argument can have, in all the blocks of one type. */
export const textsIn = ({ body, scope }: ReadFile, type: string, name: string): Texts =>
  blocksOf(body, type).flatMap((block) => textsOfArgument(block, name, scope));

export function textsOfArgument(body: Body, name: string, scope: TextScope): Texts {
  const value = attributeOf(body, name)?.value;
  return value ? possibleTexts(value, scope) : [];
}
