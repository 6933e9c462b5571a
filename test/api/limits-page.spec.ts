import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { expect, it } from '@jest/globals';
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '#libs/kernel';

const FIGURE = /\[([\d,]+) ?(\w*)\]\((\S+) '([\w.]+)'\)/g;
const UNITS = { '': 1, KiB: 1024, MiB: 1024 * 1024, seconds: SECOND_MS };

const rows = readFileSync('docs/limits.md', 'utf8').match(/^\|.*/gm)!;
const table = rows.join('\n');
const source = ['libs', 'apps/server']
  .flatMap((root) => readdirSync(root, { recursive: true }).map((name) => join(root, String(name))))
  .filter((path) => /(?<!\.spec)\.ts$/.test(path))
  .map((path) => readFileSync(path, 'utf8'))
  .join('\n');

/** Read from the text, so that no constant has to be exported for this test's sake. */
function valueOf(path: string, reference: string) {
  const [name] = reference.split('.');
  const text = readFileSync(join('docs', path), 'utf8');
  const [declaration = ''] = RegExp(`const ${name} = [^;]+;`).exec(text) ?? [];
  const given = { MIB: UNITS.MiB, SECOND_MS, MINUTE_MS, HOUR_MS, DAY_MS };
  return runInNewContext(`${declaration} ${reference}`, given);
}

it('gives each figure as the constant that it links to has it', () => {
  const figures = [...table.matchAll(FIGURE)];
  expect(figures.length).toBeGreaterThan(50);
  for (const [, digits, unit, path, reference] of figures) {
    const shown = Number(digits!.replaceAll(',', '')) * UNITS[unit!];
    expect([reference, shown]).toEqual([reference, valueOf(path!, reference!)]);
  }
  expect(rows.filter((row) => /\d/.test(row.replaceAll(FIGURE, '')))).toEqual([]);
});

it('names only codes that the server has, and every one that tells of a limit', () => {
  const named = [...table.matchAll(/`([a-z_]+)`(?=[^|]*\|$)/gm)].map(([, code]) => code);
  expect(named.filter((code) => !source.includes(`'${code}'`))).toEqual([]);
  const ofLimits = [...source.matchAll(/'(too_many_\w+|\w+_too_large)'/g)].map(([, code]) => code);
  expect(ofLimits.filter((code) => !named.includes(code))).toEqual([]);
});
