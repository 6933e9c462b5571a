import { z } from 'zod';
import { moneySchema } from '#libs/kernel';
import { periodSchema } from './definition/period.rules.js';
import { CHART_KINDS, WIDGET_TYPES } from './definition/widget.js';

const cellSchema = z.union([z.string(), z.number(), moneySchema, z.null()]);

const panelSchema = z
  .object({
    unit: z.string().nullable().describe("The accounts' currency, or the agent's own unit."),
    sandbox: z.boolean(),
    columns: z.array(z.string()).describe("A query's are its dimension, then its metrics."),
    rows: z.array(z.array(cellSchema)),
    restCount: z.int().optional().describe('The last row adds up this many that are not shown.'),
    totals: z.array(cellSchema).optional().describe('One for each metric. A metric has its value.'),
    previous: cellSchema.optional().describe("A metric's value in the period before."),
    change: z.number().nullable().optional().describe('Against previous: 0.25 is a quarter more.'),
  })
  .meta({ id: 'DashboardPanel' });

const widgetViewSchema = z
  .object({
    type: z.enum(WIDGET_TYPES),
    chart: z.enum(CHART_KINDS).optional(),
    title: z.string().optional(),
    text: z.string().optional(),
    source: z.enum(['platforms', 'agent']).describe('agent: the server has not checked it.'),
    dataAt: z.iso.datetime().nullable().describe('When it was read, or when the agent wrote it.'),
    panels: z.array(panelSchema).describe('One for each currency, with sandbox money apart.'),
    isPartial: z.boolean().describe('It holds today, or a week that the period cuts short.'),
    missingAccounts: z.int().describe('How many could not be read, and are in no figure.'),
  })
  .meta({ id: 'DashboardWidget' });

/** All that a share link shows. */
export const sharedDashboardSchema = z
  .object({
    title: z.string(),
    days: z.object({ from: z.iso.date(), to: z.iso.date() }).nullable(),
    widgets: z.array(widgetViewSchema),
  })
  .meta({ id: 'SharedDashboard' });

export const summarySchema = z
  .object({
    id: z.string(),
    title: z.string(),
    url: z.string(),
    period: periodSchema,
    version: z.int(),
    widgetCount: z.int(),
    shared: z.boolean().describe('It has a live link, so no key can change it.'),
    keyName: z.string().nullable().describe('Null once the key that made it is revoked.'),
    createdAt: z.iso.datetime(),
    updatedAt: z.iso.datetime(),
  })
  .meta({ id: 'DashboardSummary' });

const sourceSchema = z.object({
  accountId: z.string(),
  name: z.string().nullable(),
  problem: z.string().nullable().describe('Why it could not be read.'),
  problemCode: z.string().optional(),
});

export const dashboardSchema = z
  .object({
    ...summarySchema.shape,
    ...sharedDashboardSchema.shape,
    accounts: z.array(sourceSchema),
    clients: z.array(z.string()).describe('The labels of the clients whose accounts it reads.'),
  })
  .meta({ id: 'Dashboard' });

export type Cell = z.infer<typeof cellSchema>;
export type Panel = z.infer<typeof panelSchema>;
export type WidgetView = z.infer<typeof widgetViewSchema>;
export type SharedDashboard = z.infer<typeof sharedDashboardSchema>;
export type Summary = z.infer<typeof summarySchema>;
export type DashboardView = z.infer<typeof dashboardSchema>;
