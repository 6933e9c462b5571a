import { Refusal } from '#libs/kernel';
import type { PlanItem } from './plan.rules.js';

const nameOf = ({ number, tool }: PlanItem): string => `item ${number} (${tool})`;

function whyOverlapping(items: readonly PlanItem[]): Refusal | undefined {
  const byTarget = new Map<string, PlanItem>();
  for (const item of items) {
    for (const target of item.proposal.targets) {
      const other = byTarget.get(target) ?? item;
      if (other !== item) {
        const message = `items: ${nameOf(other)} and ${nameOf(item)} aim at the same thing. Keep one of them, and propose the other afterwards if it is still needed.`;
        return new Refusal(400, 'items_overlap', message);
      }
      byTarget.set(target, item);
    }
  }
  return undefined;
}

/** Whether `item` would go stale if `other` ran first. */
const reliesOn = (item: PlanItem, other: PlanItem): boolean =>
  item !== other &&
  (item.footprint?.reliesOn ?? []).some((target) => other.proposal.targets.includes(target));

/** Cuts before rises. Among each, the order given, unless an item would make a later one stale. */
export function inRunningOrder(items: readonly PlanItem[]): PlanItem[] | Refusal {
  const overlap = whyOverlapping(items);
  if (overlap) return overlap;
  const spoiledBy = new Map(items.map((item) => [item, items.filter((o) => reliesOn(o, item))]));
  const left = new Set(items);
  const victimOf = (item: PlanItem): PlanItem | undefined =>
    spoiledBy.get(item)?.find((other) => left.has(other));
  const ordered: PlanItem[] = [];
  while (left.size > 0) {
    const cuts = [...left].filter(({ proposal }) => proposal.isCut);
    const candidates = cuts.length > 0 ? cuts : [...left];
    const next = candidates.find((item) => !victimOf(item));
    if (!next) {
      const stuck = candidates[0] as PlanItem;
      const message = `items: ${nameOf(victimOf(stuck) as PlanItem)} is worked out from a value that ${nameOf(stuck)} would change first, since cuts run before rises. Leave it out, and propose it once the plan has run.`;
      return new Refusal(400, 'items_conflict', message);
    }
    left.delete(next);
    ordered.push(next);
  }
  return ordered;
}
