import { z } from 'zod';
import { Failure, flagField } from './protocol.js';

export const ID_FIELDS = ['CampaignId', 'AdGroupId', 'CriterionId'] as const;
export const QUERY_REPORT = 'SEARCH_QUERY_PERFORMANCE_REPORT';
export const QUERY_FIELDS = ['Query', 'Criterion'] as const;
export const DEPTHS = {
  [QUERY_REPORT]: 2,
  CAMPAIGN_PERFORMANCE_REPORT: 1,
  ADGROUP_PERFORMANCE_REPORT: 2,
  CRITERIA_PERFORMANCE_REPORT: 3,
};

export const definitionSchema = z.strictObject({
  SelectionCriteria: z.strictObject({
    DateFrom: z.iso.date(),
    DateTo: z.iso.date(),
    Filter: z
      .tuple([
        z.strictObject({
          Field: z.literal('CampaignId'),
          Operator: z.enum(['IN', 'EQUALS']),
          Values: z.array(z.string()).min(1),
        }),
      ])
      .optional(),
  }),
  Goals: z.array(z.string().regex(/^\d+$/)).min(1).max(10).optional(),
  AttributionModels: z.array(z.enum(['LC', 'FCCD', 'LSCCD', 'AUTO'])).optional(),
  FieldNames: z.array(
    z.enum([
      'Date',
      ...ID_FIELDS,
      ...QUERY_FIELDS,
      'Impressions',
      'Clicks',
      'Cost',
      'Conversions',
      'Revenue',
    ]),
  ),
  ReportName: z.string().min(1),
  ReportType: z.enum(Object.keys(DEPTHS) as (keyof typeof DEPTHS)[]),
  DateRangeType: z.literal('CUSTOM_DATE'),
  Format: z.literal('TSV'),
  IncludeVAT: flagField,
});

export type Definition = z.infer<typeof definitionSchema>;

export function checkDefinition({
  SelectionCriteria,
  FieldNames,
  ReportType,
  Goals,
  AttributionModels,
}: Definition): void {
  if (AttributionModels && !Goals) throw new Failure(4000, 'AttributionModels needs Goals.');
  if (SelectionCriteria.DateFrom > SelectionCriteria.DateTo)
    throw new Failure(4001, 'DateFrom is after DateTo.');
  const needed = [
    ...(ReportType === QUERY_REPORT ? QUERY_FIELDS : ['Date']),
    ...ID_FIELDS.slice(0, DEPTHS[ReportType]),
  ];
  if (
    (['Date', ...ID_FIELDS, ...QUERY_FIELDS] as const).some(
      (field) => FieldNames.includes(field) !== needed.includes(field),
    )
  ) {
    throw new Failure(4000, `The sandbox groups a ${ReportType} by ${needed.join(', ')}.`);
  }
}
