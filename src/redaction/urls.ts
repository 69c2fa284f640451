// A secret URL is seldom printed as it was given: Go masks its password and encodes its path anew.
import { unescape } from "node:querystring";
import { looksGenerated, URL_IN_TEXT } from "../analysis/sensitivity/masking/urls.ts";
import { isCredentialName } from "../analysis/sensitivity/secret-names.ts";

export interface UrlInText {
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

export const urlsIn = (text: string): UrlInText[] =>
  [...text.matchAll(URL_IN_TEXT)].map(({ 0: url, index }) => ({ text: url, start: index, end: index + url.length }));

/** Nothing for a text that is no URL, or is only a server's name. */
export function parseUrl(text: string): URL | undefined {
  const url = text.includes("://") && URL.canParse(text) ? new URL(text) : undefined;
  const isMoreThanHost = url && (url.pathname.length > 1 || url.search + url.username + url.password !== "");
  return isMoreThanHost ? url : undefined;
}

const pathOf = ({ pathname }: URL): string => unescape(pathname).replace(/\/$/, "");

/** Whether a printed URL is a secret one, or lies below it, whatever became of its user, query and encoding. */
export function isSameUrl(printed: string, secret: URL): boolean {
  const url = parseUrl(printed);
  if (url?.host !== secret.host) return false;
  return pathOf(url) === pathOf(secret) || (pathOf(secret) !== "" && pathOf(url).startsWith(`${pathOf(secret)}/`));
}

/** The parts of a URL that may be a credential on their own, as a redirect or a server's answer repeats them. */
export function credentialsInUrl(text: string): string[] {
  const url = parseUrl(text);
  if (!url) return [];
  const parameters = [...url.searchParams];
  const named = parameters.flatMap(([name, value]) => (isCredentialName(name) ? value : []));
  const others = [url.username, ...url.pathname.split("/")].map((part) => unescape(part));
  return [unescape(url.password), ...named, ...[...others, ...parameters.flat()].filter(looksGenerated)];
}

const USER_IN_URL = /(?<=:\/\/)(?!git@)[^\s/"]+(?=@)/g;
const PARAMETER_IN_URL = /([?&](?!(?:ref|depth|archive|version)=)[\w.-]{1,80}=)[^\s&"']+/g;

/** A module's source may carry a password, a token or a key, and the engine quotes it when a download fails. */
export const withoutUrlCredentials = (text: string): string =>
  text.replace(USER_IN_URL, "(hidden)").replace(PARAMETER_IN_URL, "$1(hidden)");
