import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import type { ReadTool, Tool, ToolContext } from '#libs/gate';
import { idSchema } from '#libs/http';
import { orThrow, type PageRequest, pageFields } from '#libs/kernel';
import type { Caller } from '#libs/tenant';
import type { WithDashboards } from './dashboards.state.js';
import { Dashboards } from './dashboards.js';
import { contentOf } from './definition/content.rules.js';
import { DEFAULT_PERIOD, periodSchema } from './definition/period.rules.js';
import { titleField, widgetsField } from './definition/widget.js';

const createInput = z.strictObject({
  title: titleField,
  widgets: widgetsField,
  period: periodSchema.default(DEFAULT_PERIOD),
});
const idInput = z.strictObject({ dashboardId: idSchema });
const updateInput = idInput.extend({
  title: titleField.optional(),
  widgets: widgetsField.optional(),
  period: periodSchema.optional(),
});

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
      run: async ({ widgets, ...head }, context) =>
        dashboards.create(callerOf(context, create.name), context.keyId, {
          ...head,
          ...orThrow(contentOf(widgets, context)),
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
      run: async ({ dashboardId, widgets, ...head }, context) =>
        dashboards.change(callerOf(context, update.name), dashboardId, {
          ...head,
          ...(widgets && orThrow(contentOf(widgets, context))),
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
