const SECONDS_BY_UNIT: Readonly<Record<string, number>> = {
  y: 31_536_000,
  month: 2_592_000,
  w: 604_800,
  d: 86_400,
  h: 3600,
  m: 60,
  s: 1,
  ms: 0.001,
};

/** `1h30m` and `604800s` as Go writes them, or `P1Y2M` and `PT5M` as in ISO 8601. */
const DURATION = /^(?:p(?:t?[\d.]+[ymwdhs])+|(?:[\d.]+(?:ms|[wdhms]))+)$/;

function parseDuration(duration: string): number {
  let seconds = 0;
  for (const { 1: count, 2: unit = "", index } of duration.matchAll(/([\d.]+)(ms|[a-z])/g)) {
    // In ISO 8601, `M` means months before the `T`, and minutes after it.
    const isMonths = unit === "m" && duration.startsWith("p") && !duration.slice(0, index).includes("t");
    seconds += Number(count) * (SECONDS_BY_UNIT[isMonths ? "month" : unit] ?? NaN);
  }
  return seconds;
}

/**
 * Converts a number, a duration (to seconds) or a timestamp (to milliseconds) into a number that can be compared.
 * A negative number means "for ever" and becomes `Infinity`. Returns `NaN` for any other `text`.
 */
export function parseAmount(text: string): number {
  const number = Number(text);
  if (!Number.isNaN(number)) return number < 0 ? Infinity : number;
  if (/^\d{4}-\d\d-\d\d/.test(text)) return Date.parse(text);
  return DURATION.test(text.toLowerCase()) ? parseDuration(text.toLowerCase()) : NaN;
}
