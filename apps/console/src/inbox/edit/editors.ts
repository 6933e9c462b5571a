import { type ComponentType, lazy } from 'react';
import type { Approval, EditorProps } from '../approval';

const SchemaEditor = lazy(() => import('./schema-editor'));
const PhrasesEditor = lazy(() => import('./phrases-editor'));

const EDITORS: Record<string, ComponentType<EditorProps> | undefined> = {
  adjust_budget: lazy(() => import('./budget-editor')),
  adjust_bid: lazy(() => import('./bids-editor')),
  propose_plan: lazy(() => import('../plan/plan-editor')),
  create_ad: lazy(() => import('./ad-editor')),
  add_negative_keywords: PhrasesEditor,
  remove_negative_keywords: PhrasesEditor,
  // Another action is another request.
  manage_campaign: undefined,
};

/** A tool without an editor of its own gets a form made from its schema. */
export const editorOf = ({ tool }: Approval): ComponentType<EditorProps> | undefined =>
  Object.hasOwn(EDITORS, tool) ? EDITORS[tool] : SchemaEditor;

export const takesUntil = ({ tool, args }: Approval): boolean =>
  ['adjust_budget', 'adjust_bid', 'manage_campaign'].includes(tool) && args.action !== 'archive';

export const isEditable = (approval: Approval): boolean =>
  editorOf(approval) !== undefined || takesUntil(approval);
