import { isISO8601 } from 'class-validator';
import { quote, Refusal } from '../../../core/index.js';

const UNITS: Record<string, number> = { m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };
const TIME = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(Z|[+-]\d\d:?\d\d)?)?$/i;

/** Reads a time, `today` or a span. The day is the server's, and a time without a zone is in UTC. */
export function readSince(since: string, now: Date): string {
  const time = millisecondsOf(since.toLowerCase(), now);
  if (time <= now.getTime()) return new Date(Math.max(time, 0)).toISOString();
  if (time > now.getTime()) return now.toISOString();
  throw new Refusal(
    'invalid',
    `\`since\` must be a time such as 2026-03-01T09:30:00Z, today, last_visit, or a span such as 24h or 7d, not ${quote(since)}.`,
  );
}

function millisecondsOf(since: string, now: Date): number {
  if (since === 'today') return new Date(now).setHours(0, 0, 0, 0);
  const [, amount, unit] = /^(\d+)([mhdw])$/.exec(since) ?? [];
  if (unit) return now.getTime() - Number(amount) * UNITS[unit]!;
  const time = since.toUpperCase().replace(' ', 'T');
  const [whole, zone] = TIME.exec(time) ?? [];
  if (!whole || !isISO8601(time, { strict: true })) return Number.NaN;
  return Date.parse(zone || !time.includes('T') ? time : `${time}Z`);
}
