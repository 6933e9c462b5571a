import { expect, it } from '@jest/globals';
import { editedArgs, type TypedEdits } from './edited-args.js';

const bid = (groupId: string, amount = '1') => ({ groupId, amount });
const current = { currency: 'USD', isUrgent: false, bids: [bid('7'), bid('8'), bid('9')] };
const edit = (edits: Partial<TypedEdits>) =>
  editedArgs(current, { assignments: [], drops: [], ...edits });

it('numbers rows as the card did, whatever is dropped before them', () => {
  const edits = { assignments: ['bids.2.amount=1,20'], drops: ['bids.0', 'bids.1', 'bids.0'] };
  expect(edit(edits)).toEqual({ bids: [bid('9', '1.2')] });
  expect(current.bids).toHaveLength(3);
});

it('keeps the type of each value, and gives only what differs', () => {
  const assignments = ['isUrgent=true', 'currency=USD', 'bids.0.groupId=5'];
  expect(edit({ assignments })).toEqual({ isUrgent: true, bids: [bid('5'), bid('8'), bid('9')] });
});

it.each<[Partial<TypedEdits>, string]>([
  [{ assignments: ['500,50'] }, 'Put quotes around'],
  [{ assignments: ['amout=5'] }, 'The names there are: currency, isUrgent, bids.'],
  [{ assignments: ['bids.3.amount=5'] }, 'The rows are 0 to 2.'],
  [{ assignments: ['bids.length=0'] }, 'there is no "length"'],
  [{ assignments: ['__proto__.amount=5'] }, 'there is no "__proto__"'],
  [{ assignments: ['bids.1.amount=1,500'] }, 'bids.1.amount: "1,500" is ambiguous'],
  [{ drops: ['currency'] }, 'is not a row'],
  [{ json: '{' }, '--args: must be valid JSON'],
  [{ json: '[]' }, '--args: must be a JSON object'],
])('explains what is wrong with %j', (edits, message) => {
  expect(() => edit(edits)).toThrow(message);
});
