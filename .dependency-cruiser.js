/** Lowest first. A lib may import only from the layers before its own. */
const LAYERS = [
  ['kernel', 'russian'],
  ['mail', 'database', 'redis', 'outbound'],
  ['event-store'],
  ['tenant'],
  ['http'],
  ['identity'],
  ['ledger', 'oauth'],
  ['gate'],
  ['audit', 'billing', 'mcp', 'ads', 'upstreams'],
  ['agent-runs', 'dashboards', 'notifications', 'watch'],
  ['recovery'],
];

const SPEC = '\\.spec\\.ts$';
const insideLibs = (names) => `^libs/(${names.join('|')})/`;

const layerRules = LAYERS.flatMap((layer, depth) =>
  layer.map((lib) => ({
    name: `${lib}-imports-only-lower-layers`,
    from: { path: insideLibs([lib]) },
    to: { path: '^libs/', pathNot: insideLibs([lib, ...LAYERS.slice(0, depth).flat()]) },
  })),
);

const rules = [
  ...layerRules,
  {
    name: 'lib-outside-the-layers-stands-alone',
    comment: 'Such as embedded-postgres. A new lib needs a place in LAYERS to import another.',
    from: { path: '^libs/([^/]+)/', pathNot: insideLibs(LAYERS.flat()) },
    to: { path: '^libs/', pathNot: '^libs/$1/' },
  },
  {
    name: 'libs-never-import-apps',
    comment: "An adapter's spec may run it against the sandbox.",
    from: { path: '^libs/', pathNot: SPEC },
    to: { path: '^apps/' },
  },
  {
    name: 'sandbox-imports-no-lib',
    comment: 'An emulator that shared code with an adapter would share its mistakes.',
    from: { path: '^apps/sandbox/' },
    to: { path: '^(libs|apps)/', pathNot: '^apps/sandbox/' },
  },
  {
    name: 'eval-knows-the-server-by-its-api-alone',
    comment: 'It judges the gate, so it shares none of its rules.',
    from: { path: '^apps/eval/' },
    to: { path: '^(libs|apps)/', pathNot: '^apps/(eval|sandbox)/' },
  },
  {
    name: 'console-knows-the-server-by-its-api-alone',
    from: { path: '^apps/console/', pathNot: SPEC },
    to: { path: '^(libs|apps)/', pathNot: '^(apps/console|libs/typed-amount|libs/russian)/' },
  },
  {
    name: 'lib-is-reached-through-its-index',
    from: { path: '^(libs/[^/]+|apps|migrations)/' },
    to: { path: '^libs/', pathNot: ['^$1/', '^libs/[^/]+/src/index\\.ts$'] },
  },
  {
    name: 'rules-import-no-framework-or-sql',
    from: { path: ['\\.(rules|slice|events)\\.ts$', '^libs/kernel/'] },
    to: { path: '^node_modules/(@nestjs/|(@types/)?pg[/-]|typeorm/)' },
  },
  {
    name: 'source-imports-nothing-for-tests',
    comment: 'The installed package has no tests.',
    from: { path: '^(apps|libs|migrations)/', pathNot: SPEC },
    to: { path: ['^test/', SPEC] },
  },
  {
    name: 'source-imports-no-dev-dependency',
    comment: "The console's libraries are bundled into it.",
    from: { path: '^(apps|libs|migrations)/', pathNot: [SPEC, '^apps/console/'] },
    to: { dependencyTypes: ['npm-dev'], dependencyTypesNot: ['type-only'] },
  },
  { name: 'no-cycles', from: {}, to: { circular: true } },
  { name: 'no-unresolved-imports', from: {}, to: { couldNotResolve: true } },
];

export default {
  forbidden: rules.map((rule) => ({ severity: 'error', ...rule })),
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['source', 'import', 'node', 'default'],
    },
  },
};
