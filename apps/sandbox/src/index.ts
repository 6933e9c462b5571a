export { startSandbox, type Sandbox } from './start-sandbox.js';
