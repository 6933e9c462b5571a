import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from '@jest/globals';

const filesIn = (root: string) =>
  readdirSync(root, { recursive: true, encoding: 'utf8' }).map((name) => join(root, name));
const isPage = (path: string) => path.endsWith('.md');
const manual = filesIn('docs').filter(isPage);
const pages = [
  'README.md',
  'CHANGELOG.md',
  ...manual,
  ...['apps', 'libs'].flatMap(filesIn).filter(isPage),
];

const proseOf = (page: string) => readFileSync(page, 'utf8').replaceAll(/```.*?```/gs, '');

const linksOf = (page: string) =>
  [...proseOf(page).matchAll(/\[([^\]]*)\]\((?!https?:)([^)\s#]*)#?([^)\s]*)[^)]*\)/g)].map(
    ([, text, path, anchor]) => ({
      page,
      text,
      target: path ? join(dirname(page), path) : page,
      anchor,
    }),
  );

/** As GitHub makes them. */
const anchorsOf = (page: string) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title!
      .toLowerCase()
      .replaceAll(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

it('links only to files and headings that exist', () => {
  const links = pages.flatMap(linksOf);
  expect(links.length).toBeGreaterThan(200);
  const broken = links.filter(
    ({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  expect(broken.map(({ page, target, anchor }) => `${page}: ${target}#${anchor}`)).toEqual([]);
});

it("has every page in the README's table", () => {
  const [, table] = proseOf('README.md').split('## Docs');
  expect(manual.filter((page) => !table!.includes(`(${page})`))).toEqual([]);
});

it('names for each guarantee only tests that exist', () => {
  const named = linksOf('docs/guarantees.md').filter(({ target }) => target.startsWith('test/'));
  const titlesIn = (path: string) =>
    [
      ...readFileSync(path, 'utf8').matchAll(/\b(?:it|test)(?:\.concurrent)?\(\s*(['"`])(.*?)\1/g),
    ].map(([, , title]) => title!.replace(/ \(seed .*/, ''));
  expect(named.filter(({ text, target }) => !titlesIn(target).includes(text!))).toEqual([]);
  const targets = named.map(({ target }) => target);
  expect(filesIn('test/guarantees').filter((path) => !targets.includes(path))).toEqual([]);
});
