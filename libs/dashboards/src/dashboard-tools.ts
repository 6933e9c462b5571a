import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { clientsField } from '#libs/ads';
import type { ReadTool, Tool, ToolContext } from '#libs/gate';
import { idSchema } from '#libs/http';
import { orThrow, type PageRequest, pageFields } from '#libs/kernel';
import type { Caller } from '#libs/tenant';
import type { WithDashboards } from './dashboards.state.js';
import { Dashboards } from './dashboards.js';
import { type Content, contentOf } from './definition/content.rules.js';
import { forClients } from './definition/for-clients.rules.js';
import { DEFAULT_PERIOD, periodSchema } from './definition/period.rules.js';
import { titleField, type Widget, widgetsField } from './definition/widget.js';

const clientsOfWidgets = clientsField.describe(
  "Keeps every query to these clients' accounts, by label or id. Give it for a client's page.",
);

const createInput = z.strictObject({
  title: titleField,
  widgets: widgetsField,
  clients: clientsOfWidgets,
  period: periodSchema.default(DEFAULT_PERIOD),
});
const idInput = z.strictObject({ dashboardId: idSchema });
const updateInput = idInput
  .extend({
    title: titleField.optional(),
    widgets: widgetsField.optional(),
    clients: clientsOfWidgets,
    period: periodSchema.optional(),
  })
  .refine(({ widgets, clients }) => widgets || !clients, {
    path: ['clients'],
    error: 'needs the widgets too',
  });

const contentFor = (
  widgets: readonly Widget[],
  clients: readonly string[] | undefined,
  context: ToolContext,
): Content => orThrow(contentOf(orThrow(forClients(widgets, clients, context)), context));

const callerOf = ({ tenantId, keyId }: ToolContext, tool: string): Caller => ({
  tenantId,
  actor: { type: 'key', id: keyId },
  cause: `tool:${tool}`,
});

// They touch no ad account, so they need no approval and a read-only key may call them.
const FREE = { tier: 'read', access: 'read', price: 'free' } as const;
const REPLACES = { readOnlyHint: false, destructiveHint: true };

@Injectable()
export class DashboardTools {
  readonly tools: readonly Tool[];

  constructor(dashboards: Dashboards) {
    const create: ReadTool<z.infer<typeof createInput>> = {
      ...FREE,
      name: 'create_dashboard',
      title: 'Create a dashboard',
      description:
        'Makes a page of figures for people, and returns its url. They must sign in; only a person ' +
        'can share it further. Widgets look like {"type":"metric","query":{"metrics":["spend"]}}, ' +
        '{"type":"chart","chart":"line","query":{"metrics":["clicks"],"by":"day"}}, ' +
        '{"type":"table","query":{"metrics":["spend","cpa"],"by":"campaign"}} and ' +
        '{"type":"text","text":"**Hi**"}. A metric or pie takes one metric, other charts two. ' +
        'Each currency is shown apart.',
      price: 'analysis',
      hints: { readOnlyHint: false, idempotentHint: false },
      input: createInput,
      run: async ({ widgets, clients, ...head }, context) =>
        dashboards.create(callerOf(context, create.name), context.keyId, {
          ...head,
          ...contentFor(widgets, clients, context),
        }),
    };

    const list: ReadTool<PageRequest> = {
      ...FREE,
      name: 'list_dashboards',
      title: 'List dashboards',
      description: 'Lists the dashboards that this key made, newest first.',
      input: z.strictObject(pageFields),
      run: (page, context) => dashboards.list(callerOf(context, list.name), page),
    };

    const get: ReadTool<z.infer<typeof idInput>> = {
      ...FREE,
      name: 'get_dashboard',
      title: 'Get a dashboard',
      description: "Gives the widgets of one of this key's dashboards, without their live figures.",
      input: idInput,
      async run({ dashboardId }, context) {
        const { head, content } = await dashboards.find(callerOf(context, get.name), dashboardId);
        const summary = dashboards.summaryOf(head, context.state as WithDashboards);
        return { ...summary, widgets: content.widgets };
      },
    };

    const update: ReadTool<z.infer<typeof updateInput>> = {
      ...FREE,
      name: 'update_dashboard',
      title: 'Update a dashboard',
      description:
        "Changes one of this key's dashboards, unless a person has shared it. Its url stays. " +
        'widgets replaces the whole list.',
      hints: REPLACES,
      input: updateInput,
      run: async ({ dashboardId, widgets, clients, ...head }, context) =>
        dashboards.change(callerOf(context, update.name), dashboardId, {
          ...head,
          ...(widgets && contentFor(widgets, clients, context)),
        }),
    };

    const remove: ReadTool<z.infer<typeof idInput>> = {
      ...FREE,
      name: 'delete_dashboard',
      title: 'Delete a dashboard',
      description: "Deletes one of this key's dashboards, unless a person has shared it.",
      hints: REPLACES,
      input: idInput,
      async run({ dashboardId }, context) {
        await dashboards.delete(callerOf(context, remove.name), dashboardId);
        return { id: dashboardId, deleted: true };
      },
    };

    this.tools = [create, list, get, update, remove];
  }
}
