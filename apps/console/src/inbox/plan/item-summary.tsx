import type { ReactElement, ReactNode } from 'react';
import type { Schemas } from '../../api/client';
import type { Approval } from '../approval';
import { useHeadline } from '../facts/headline';
import { Summary } from '../facts/summary';

export type Item = Schemas['PlanItem'];

export interface OfItem {
  readonly plan: Approval;
  readonly item: Item;
}

/** So that an item is shown by the same parts as the same write would be alone. */
export const asApproval = ({ plan, item: { tool, args, preview } }: OfItem): Approval => ({
  ...plan,
  tool,
  args,
  preview,
  items: undefined,
  result: undefined,
});

export function ItemSummary(props: OfItem & { readonly children?: ReactNode }): ReactElement {
  const { item, children } = props;
  const { part } = useHeadline(item);
  return (
    <>
      <span className="w-5 shrink-0 text-right text-muted tabular-nums">{item.number}</span>
      <div className="min-w-0 flex-1">
        <Summary approval={asApproval(props)}>{children}</Summary>
        {part && <p className="mt-0.5 text-xs font-medium">{part}</p>}
      </div>
    </>
  );
}
