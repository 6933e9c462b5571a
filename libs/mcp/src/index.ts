export { McpModule } from './mcp.module.js';
export { McpOptions } from './mcp.options.js';
