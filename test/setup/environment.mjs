import { runInContext } from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';

const BUILT_INS =
  'Array, BigInt, Boolean, Buffer, Error, Function, JSON, Map, Math, Number, Object, Promise, ' +
  'Reflect, RegExp, Set, String, Symbol, Uint8Array, WeakMap';

/**
 * In jest's sandbox each use of a global passes through a proxy, which is many times slower than
 * in Node. A constant of the same name is found first. So a test cannot replace one of these: it
 * moves the `TestClock` instead of faking `Date`.
 */
export default class extends TestEnvironment {
  async setup() {
    await super.setup();
    runInContext(`const { ${BUILT_INS} } = globalThis;`, this.context);
  }
}
