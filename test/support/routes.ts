import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { afterAll } from '@jest/globals';
import type { RunningServer } from '../../apps/server/src/server.js';

export interface Route {
  method: string;
  url: string;
  access?: string;
}

/** Gives every route of a server that starts later, as its router was given them. */
export function useRoutes() {
  const byInstance = new Map<unknown, Route[]>();
  function watch({ fastify }) {
    const routes: Route[] = [];
    byInstance.set(fastify, routes);
    fastify.addHook('onRoute', ({ method, url, config }) => {
      // The MCP endpoint takes every method only to answer 405, and HEAD mirrors GET.
      const served = Array.isArray(method) ? ['POST'] : [method].filter((m) => m !== 'HEAD');
      routes.push(...served.map((each) => ({ method: each, url, access: config?.access })));
    });
  }
  subscribe('fastify.initialization', watch);
  afterAll(() => unsubscribe('fastify.initialization', watch));
  return ({ app }: RunningServer) => byInstance.get(app.getHttpAdapter().getInstance())!;
}
