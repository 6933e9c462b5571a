// What every side serves and is asked to do.
// The peers build their tools for each request, so this stays put when the product gains one.
export const TOOL_COUNT = 20;
export const READ_TOOL = 'noop_read';
export const WRITE_TOOL = 'noop_write';
export const MCP_CONNECTIONS = 64;
export const CONCURRENT_CYCLES = 32;

export const fillerToolNames = (count) => Array.from({ length: count }, (_, n) => `filler_${n}`);
