import type { ReactElement, ReactNode } from 'react';
import { useApprovalWords, useServerText } from '../../server-text';
import { Notice } from '../../ui/notice';
import type { Approval } from '../approval';
import { type FactsOfOne, ItemRow } from './item-row';
import type { Item } from './item-summary';
import { Net } from './net';
import { usePlanWords } from './words';

const BOX = 'divide-y overflow-hidden rounded-xl border bg-surface shadow-card';

interface PlanFactsProps {
  readonly approval: Approval;
  readonly Facts: FactsOfOne;
}

/** Each warning once, with the items that have it, so that a closed row hides none. */
function Warnings({ plan, items }: { plan: Approval; items: readonly Item[] }): ReactNode {
  const words = usePlanWords();
  const say = useServerText();
  const { warnings, riskReasons } = useApprovalWords(plan);
  const numbersByText = new Map<string, number[]>();
  for (const { number, preview } of items.toSorted((one, other) => one.number - other.number)) {
    for (const [at, english] of preview.warnings.entries()) {
      const text = say(english, preview.warningCodes?.[at]);
      numbersByText.set(text, [...(numbersByText.get(text) ?? []), number]);
    }
  }
  const own = [...riskReasons, ...warnings];
  if (own.length + numbersByText.size === 0) return null;
  return (
    <Notice tone={plan.status === 'pending' ? 'warning' : 'neutral'}>
      <ul className="flex flex-col gap-1">
        {own.map((text) => (
          <li key={text}>{text}</li>
        ))}
        {[...numbersByText].map(([text, numbers]) => (
          <li key={text}>
            <span className="font-medium">{words.item(numbers)}:</span> {text}
          </li>
        ))}
      </ul>
    </Notice>
  );
}

/** The net effect, and then each item in the order in which it runs. */
export default function PlanFacts({ approval: plan, Facts }: PlanFactsProps): ReactElement {
  const words = usePlanWords();
  const { items = [], landedNet, preview, status } = plan;
  const net = landedNet ?? preview.net ?? [];
  const kept = items.filter((item) => item.status !== 'dropped');
  const cuts = kept.filter(({ isCut }) => isCut);
  const isMixed = cuts.length > 0 && cuts.length < kept.length;
  const groups = [
    [words.groups.cuts, isMixed ? cuts : []],
    [words.groups[isMixed ? 'rest' : 'only'], kept.slice(isMixed ? cuts.length : 0)],
    [words.groups.dropped, items.slice(kept.length)],
  ] as const;
  return (
    <div className="@container flex flex-col gap-3">
      {net.length > 0 && (
        <div className={BOX}>
          {plan.result && plan.result.code !== 'plan_done' && (
            <p className="bg-sunken/50 px-4 py-2 text-muted sm:px-5">
              {landedNet ? words.landed : words.asProposed}
            </p>
          )}
          {net.map((each) => (
            <Net key={each.currency} net={each} />
          ))}
        </div>
      )}
      <Warnings plan={plan} items={kept} />
      {groups.map(
        ([title, members]) =>
          members.length > 0 && (
            <section key={title} className="mt-1">
              <h3 className="mb-2 font-semibold">
                {title} <span className="font-normal text-muted">({members.length})</span>
              </h3>
              <ol className={BOX}>
                {members.map((item) => (
                  <ItemRow key={item.number} plan={plan} item={item} Facts={Facts} />
                ))}
              </ol>
            </section>
          ),
      )}
      <p className="text-muted empty:hidden">
        {status === 'pending' && `${words.stops} ${net.length > 1 ? words.neverConverted : ''}`}
        {status === 'succeeded' && words.undoHint}
      </p>
    </div>
  );
}
