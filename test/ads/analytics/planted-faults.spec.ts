import { expect, it } from '@jest/globals';
import { FULL_SIZES, score, SLIGHT_SIZES, SMALLER_SIZES } from './score.js';

// The detector was tuned on seeds 1 to 1,000. Whoever tunes it again must take new seeds here.
const FIRST_SEED = 100_001;
const ACCOUNTS = 300;

it('finds each kind of planted fault with a precision and recall of 0.9', async () => {
  const scores = await score(FIRST_SEED, ACCOUNTS, FULL_SIZES);
  expect(scores.all.planted).toBeGreaterThan(400);
  for (const { precision, recall } of Object.values(scores)) {
    expect(precision).toBeGreaterThanOrEqual(0.9);
    expect(recall).toBeGreaterThanOrEqual(0.9);
  }
}, 120_000);

// For the tables in docs/analytics.md.
if (process.env.ANOMALY_TABLES)
  it('finds fewer faults as they get smaller', async () => {
    const recalls = [];
    for (const sizes of [FULL_SIZES, SMALLER_SIZES, SLIGHT_SIZES]) {
      const scores = await score(FIRST_SEED, ACCOUNTS, sizes);
      console.table(scores);
      recalls.push(scores.all.recall);
    }
    expect(recalls).toEqual(recalls.toSorted((left, right) => right - left));
  }, 300_000);
