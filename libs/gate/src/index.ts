export type { Preview } from './tools/preview.js';
export type * from './tools/tool.js';
