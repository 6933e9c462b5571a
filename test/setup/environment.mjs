import { runInContext } from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';

// Not `Date`, which fake timers replace.
const BUILT_INS = `
  Array, BigInt, Boolean, Buffer, Error, Function, JSON, Map, Math, Number, Object, Promise,
  Reflect, RegExp, Set, String, Symbol, Uint8Array, WeakMap`;

/** In jest's sandbox each use of a global passes through a slow proxy. A constant is found first. */
export default class extends TestEnvironment {
  async setup() {
    await super.setup();
    runInContext(`const { ${BUILT_INS} } = globalThis;`, this.context);
  }
}
