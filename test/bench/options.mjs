import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

const MAX_ROUNDS = 20;
const MAX_SECONDS = 30;
const MIN_EVENTS = 1_000;

export function parseOptions(usualNames, otherNames) {
  const benchmarkNames = [...usualNames, ...otherNames];
  const { values } = parseArgs({
    options: {
      only: { type: 'string' },
      events: { type: 'string', default: '1000000' },
      keep: { type: 'string' },
      routes: { type: 'string', default: '' },
      minutes: { type: 'string', default: '10' },
      json: { type: 'boolean' },
      profile: { type: 'string' },
      rounds: { type: 'string', default: '5' },
      seconds: { type: 'string', default: '4' },
    },
  });
  const events = Number(values.events.replaceAll(/[,_]/g, ''));
  const minutes = Number(values.minutes);
  const rounds = Number(values.rounds);
  const seconds = Number(values.seconds);

  if (values.only !== undefined && !benchmarkNames.includes(values.only)) {
    throw new Error(`--only takes one of ${benchmarkNames.join(', ')}.`);
  }
  if (!(Number.isInteger(rounds) && rounds >= 1 && rounds <= MAX_ROUNDS)) {
    throw new Error(`--rounds takes a whole number from 1 to ${MAX_ROUNDS}.`);
  }
  if (!(seconds > 0 && seconds <= MAX_SECONDS)) {
    throw new Error(`--seconds takes a number above 0, up to ${MAX_SECONDS}.`);
  }
  if (!(Number.isInteger(events) && events >= MIN_EVENTS)) {
    throw new Error(`--events takes a whole number from ${MIN_EVENTS}.`);
  }
  if (!(minutes >= 1)) throw new Error('--minutes takes a number from 1.');
  return {
    events,
    keep: values.keep && resolve(values.keep),
    routes: new RegExp(values.routes),
    minutes,
    names: values.only ? [values.only] : usualNames,
    json: values.json,
    profileDir: values.profile && resolve(values.profile),
    rounds,
    seconds,
  };
}
