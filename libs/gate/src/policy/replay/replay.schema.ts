import { z } from 'zod';
import { previewSchema } from '../../tools/preview.js';

const { summary, subjects, changes, exposure } = previewSchema.shape;

const replayedSchema = z
  .object({
    id: z.string(),
    at: z.iso.datetime(),
    tool: z.string(),
    summary,
    subjects,
    change: changes.element.nullable().describe('As first asked for. Null if there are several.'),
    exposure,
    inFact: z.enum(['rejected', 'edited', 'approved', 'unasked', 'undecided']),
  })
  .meta({ id: 'ReplayedWrite' });

const listSchema = z.object({
  count: z.int(),
  items: z.array(replayedSchema).describe('The newest few.'),
});

export const replaySchema = z
  .object({
    since: z.iso.datetime(),
    isPartial: z.boolean().describe('There were too many, so `since` is less than 30 days ago.'),
    writes: z.int(),
    askedInFact: z.int().describe("Agents' writes that waited for a person."),
    wouldAsk: z.int(),
    saved: z.int().describe('The difference. It is negative if the policy asks more often.'),
    objected: listSchema.describe('Those among `unasked` that a person rejected or edited.'),
    unasked: listSchema.describe('They would have run unasked.'),
    twoApprovers: listSchema.describe('They would have needed two people.'),
  })
  .meta({ id: 'PolicyReplay' });

export type Replayed = z.infer<typeof replayedSchema>;
export type PolicyReplay = z.infer<typeof replaySchema>;
