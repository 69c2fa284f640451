import { unescape } from "node:querystring";
import { isCredentialName } from "../secret-names.ts";
import { type Conceal, startsWithMarker } from "./conceal.ts";

/** Punctuation at the end belongs to the sentence. */
export const URL_IN_TEXT = /\b[a-z][a-z\d+.-]{0,30}:\/\/[^\s"]*[^\s".,:;')]/gi;

/** Most parts of a URL are plain words, such as `terraform` or `production`, which other strings contain too. */
export const looksGenerated = (part: string): boolean => part.length >= 20 || (part.length >= 10 && /\d/.test(part));

/** Query parameters that carry a credential, although the same name elsewhere is harmless. */
const CREDENTIAL_PARAMETER = /^(key|code|sig|(x-\w+-)?signature)$/i;

/** The path of an incoming webhook is its credential. */
const WEBHOOK_PATH =
  /(?<=:\/\/(?:hooks\.slack\.com|discord\.com\/api\/webhooks|[\w-]{1,63}\.webhook\.office\.com)\/).+/;

/** Go's MySQL driver has a form without a scheme: `user:password@tcp(host)/database`. */
const PASSWORD_IN_DSN = /(?<=\w:)(?!\/\/)\S{1,200}(?=@(?:tcp|unix)\()/g;

function maskUrl(url: string, conceal: Conceal): string {
  const concealOnce = (part: string): string => (startsWithMarker(part) ? part : conceal(part));
  // An unescaped `/`, `?` or `#` in a password makes the URL invalid, and the end of the password uncertain.
  if (!URL.canParse(url) && /:\/\/[^/:]*:.*@/.test(url)) return conceal(url);
  // `URL` re-encodes what it serializes, so the components are replaced in the original string.
  return url
    .replace(/(?<=:\/\/)[^/?#]+(?=@)/g, (userInfo) => {
      const [username = "", ...passwordParts] = userInfo.split(":");
      const password = passwordParts.join(":");
      // A token may be the user name, with no password or a fixed one.
      const isToken = looksGenerated(username) && ["", "x-oauth-basic"].includes(password);
      if (isToken && !/^(abfs|wasb)s?:/.test(url)) return conceal(userInfo);
      return password === "" ? userInfo : `${username}:${concealOnce(password)}`;
    })
    .replace(/([?&#;])([\w.%-]+)=([^&]+)/g, (parameter, separator: string, name: string, value: string) =>
      isCredentialName(unescape(name)) || CREDENTIAL_PARAMETER.test(name)
        ? `${separator}${name}=${concealOnce(value)}`
        : parameter,
    )
    .replace(WEBHOOK_PATH, concealOnce);
}

/** Masks the credentials in the user information and the query of each URL in `content`. */
export const maskUrls = (content: string, conceal: Conceal): string =>
  content
    .replace(URL_IN_TEXT, (url) => maskUrl(url, conceal))
    .replace(PASSWORD_IN_DSN, (password) => (startsWithMarker(password) ? password : conceal(password)));
