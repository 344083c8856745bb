import { locale } from "./language";

export const DAY_MS = 86_400_000;
const UNITS = { year: 31_536_000, month: 2_592_000, day: 86_400, hour: 3600, minute: 60 };

/** A date such as 2027-01-02 names a day on the learner's calendar, in no time zone. */
export function dayName(day: string, parts: Intl.DateTimeFormatOptions): string {
  return new Date(day).toLocaleDateString(locale(), { ...parts, timeZone: "UTC" });
}

export function inDays(days: number): string {
  return new Intl.RelativeTimeFormat(locale(), { numeric: "auto" }).format(days, "day");
}

export function shortDate(moment: string): string {
  return new Date(moment).toLocaleDateString(locale(), { month: "short", day: "numeric" });
}

export function duration(seconds: number): string {
  const [unit, size] = Object.entries(UNITS).find(([, size]) => seconds >= size) ?? ["minute", 60];
  const options = { style: "unit", unit, maximumFractionDigits: size > UNITS.day ? 1 : 0 } as const;
  return Math.max(1, seconds / size).toLocaleString(locale(), options);
}

export function dollars(amount: number): string {
  return `$${amount.toLocaleString("en", { maximumSignificantDigits: 2 })}`;
}

export function scoreOf({ score, marked }: { score: number; marked: number }): string {
  return `${+score.toFixed(2)} / ${marked}`;
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}
