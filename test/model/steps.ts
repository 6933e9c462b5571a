import fc from 'fast-check';
import { DAY_MS } from '#libs/kernel';
import { NEWEST, type Step } from './pair.js';
import { KEYS, MEMBERS } from './subject.js';

type Weighted<Value> = [number, fc.Arbitrary<Value>][];

const step = (name: Step[0], ...args: fc.Arbitrary<unknown>[]) =>
  fc.tuple(fc.constant(name), ...args) as fc.Arbitrary<Step>;
const oneOf = <Value>(weighted: Weighted<Value>) =>
  fc.oneof(...weighted.map(([weight, arbitrary]) => ({ weight, arbitrary })));
const maybe = <Value>(arbitrary: fc.Arbitrary<Value>, against = 1) =>
  oneOf<Value | undefined>([
    [against, fc.constant(undefined)],
    [1, arbitrary],
  ]);
const is = fc.constant;

const [n, key, dial] = [fc.noBias(fc.nat(999)), fc.nat(KEYS - 1), fc.nat(2)];
const amount = fc.constantFrom(90, 100, 110, 120);
const [member, approver] = [fc.constantFrom(...MEMBERS), fc.constantFrom(...MEMBERS.slice(1))];
const rarely = fc.constantFrom(false, false, false, false, true);
const forMs = fc.constantFrom(70_000, 300_000, 300_000, DAY_MS);
const items = fc.uniqueArray(fc.tuple(dial, amount, maybe(forMs, 3)), {
  minLength: 2,
  selector: ([each]) => each,
});

const freeze = step('freeze', rarely);
const wait = step('wait', fc.constantFrom(1_000, 200_000, 200_000, 600_000, DAY_MS, 7 * DAY_MS));
const changeOutside = step('changeOutside', dial, amount);
const revoke = step('revoke', fc.integer({ min: 1, max: KEYS - 1 }));
const twoAbove = fc.constantFrom(5, 10, 20, 'kept', 'ended');
const policy = step('policy', fc.boolean(), fc.boolean(), twoAbove);
const changeRole = step('changeRole', approver, fc.constantFrom('viewer', 'approver'));
const upset = fc.oneof(freeze, wait, changeOutside, revoke, policy, changeRole);
const outcome = fc.constantFrom('applied', 'applied', 'retry', 'failed', 'lost', 'lost-applied');
const verb = fc.constantFrom('approve', 'approve', 'approve', 'reject', 'edit');
const revert = step(
  'revert',
  n,
  fc.constantFrom(-1, 0, 0, 5_000),
  rarely.map((isDown) => !isDown),
);
const proposePlan = step('proposePlan', key, items);
const drop = (which) => step('drop', which, fc.integer({ min: 1, max: 3 }), member);

const anyStep = oneOf([
  [6, step('credit', fc.integer({ min: 1, max: 120 }))],
  [1, step('reverse', fc.integer({ min: 1, max: 120 }))],
  [4, step('startRead', key)],
  [4, step('endRead', n, fc.boolean())],
  [16, step('propose', key, dial, amount, maybe(forMs, 5))],
  [2, proposePlan],
  [2, drop(n)],
  [20, step('decide', n, verb, rarely, amount, member)],
  [2, step('cancel', n, key)],
  [16, step('execute', n, outcome, maybe(upset), maybe(upset, 4))],
  [4, step('settle', n, fc.constantFrom('succeeded', 'failed'))],
  [3, revert],
  [2, step('undo', n, member)],
  [1, step('keep', n, member)],
  [2, wait],
  [3, freeze],
  [1, changeOutside],
  [1, revoke],
  [4, policy],
  [2, changeRole],
  [2, step('restart')],
]);

// Single random steps seldom carry anything to its end, so stories do, with upsets on the way.
const newest = is(NEWEST);
const decideNewest = (how) => step('decide', newest, how, is(false), amount, member);
const approve = decideNewest(is('approve'));
const undo = step('undo', newest, member);
const carryOut = [approve, approve, step('execute', newest, is('applied'))];
const executeItem = step('execute', newest, outcome, maybe(upset, 4), maybe(upset, 3));
const hazard = maybe(
  oneOf([
    [3, step('freeze', is(true))],
    [3, changeOutside],
    [3, policy],
    [2, changeRole],
    [1, step('remove', approver)],
    [1, step('restart')],
  ]),
);
const objection = maybe(
  fc.oneof(decideNewest(fc.constantFrom('edit', 'reject')), step('keep', newest, member)),
);
const story = (...steps: fc.Arbitrary<Step | undefined>[]) =>
  fc.tuple(step('freeze', is(false)), step('credit', is(60)), ...steps);
const temporary = [maybe(policy), step('propose', is(0), dial, amount, forMs), ...carryOut];

const askTwo = step('policy', is(false), is(false), is(5));

// Writes laid over each other on one dial, the first of them temporary.
const settingTo = (which: number, value, time?) => [
  step('propose', is(0), is(which), value, time ?? is(undefined)),
  ...carryOut,
];
const layered = (rest: (which: number) => fc.Arbitrary<Step | undefined>[]) =>
  fc.oneof(
    ...[0, 1].map((which) =>
      story(
        step('credit', is(60)),
        step('changeOutside', is(which), is(100)),
        ...settingTo(which, is(90), is(300_000)),
        ...rest(which),
      ),
    ),
  );
const laterForMs = fc.constantFrom(70_000, DAY_MS);
const allow = step('policy', is(true), is(false), is('ended'));
const anyLayers = fc.oneof(
  layered((which) => [...settingTo(which, amount, maybe(laterForMs)), revert, ...carryOut, revert]),
  layered((which) => [
    ...settingTo(which, is(100), laterForMs),
    maybe(step('freeze', is(true))),
    revert,
    revert,
    revert,
  ]),
  layered((which) => [
    maybe(revert),
    step('changeOutside', is(which), amount),
    ...settingTo(which, is(90)),
    maybe(undo),
    ...carryOut,
    revert,
  ]),
  layered((which) => [
    step('propose', is(0), is(which), is(100), is(DAY_MS)),
    approve,
    approve,
    step('execute', newest, is('lost')),
    step('changeOutside', is(which), is(100)),
    revert,
    step('settle', newest, is('succeeded')),
    revert,
    revert,
  ]),
  layered(() => [undo, revert, undo]),
  layered(() => [allow, step('propose', key, dial, amount), step('propose', key, is(2), is(110))]),
);

const anyStory = oneOf([
  [3, story(proposePlan, approve, maybe(drop(newest), 2), approve, executeItem, hazard, objection)],
  [3, story(proposePlan, maybe(drop(newest), 2), ...carryOut, executeItem, revert, executeItem)],
  [1, story(proposePlan, step('freeze', is(true)), ...carryOut, objection)],
  [6, story(...temporary, hazard, revert, hazard, maybe(revert), objection, ...carryOut)],
  [3, story(...temporary, undo, objection, maybe(revert, 2), ...carryOut)],
  [1, story(...temporary, changeOutside, revert, approve, hazard, ...carryOut, revert)],
  [2, story(askTwo, ...temporary, step('freeze', is(true)), revert, objection, objection)],
  [5, anyLayers],
]);

export const anyHistory = fc
  .array(
    oneOf<(Step | undefined)[]>([
      [12, fc.tuple(anyStep)],
      [1, anyStory],
    ]),
    { maxLength: 110, size: 'max' },
  )
  .map((parts) => parts.flat().filter((each) => each !== undefined));
