import type { RequestListener } from 'node:http';
import { Logger } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyInstance } from 'fastify';
import { RunDriver, runSaga, type RunsTenant } from '#libs/agent-runs';
import { billingSagas, type BillingState } from '#libs/billing';
import type { Saga } from '#libs/event-store';
import { gateSagas, type GateState, type SagaCommand } from '#libs/gate';
import { Clock } from '#libs/kernel';
import { announcingSaga, type WithChannels } from '#libs/notifications';
import { afterRestoreSaga, type WithAfterRestore } from '#libs/recovery';
import { Watcher, watchSaga, type WithWatch } from '#libs/watch';
import type { Sandbox } from '#sandbox';
import { AppModule, type Extensions } from './app.module.js';
import type { Config } from './config.js';
import { loadSecrets } from './data-folder.js';
import { createHttpApp } from './http/http-app.js';
import { Listener } from './http/listener.js';
import { createLogger } from './logger.js';
import { Metrics } from './metrics/metrics.js';
import { openSandbox } from './own-sandbox.js';
import { healthOnly } from './roles.js';
import { openStorage, type Storage } from './storage.js';
import { liveStripeAccount, sandboxStripeAccount } from './stripe-account.js';

const SAGAS: Saga<
  GateState & RunsTenant & BillingState & WithAfterRestore & WithChannels & WithWatch,
  SagaCommand
>[] = [...gateSagas, runSaga, ...billingSagas, afterRestoreSaga, announcingSaga, watchSaga];

export interface RunningServer {
  /** Reaches it from this machine. */
  readonly url: string;
  readonly sandboxUrl: string;
  readonly metricsUrl?: string;
  readonly app: NestFastifyApplication;
  /** Finishes the requests and writes in progress, and then closes the database. */
  stop(): Promise<void>;
}

export async function startServer(
  config: Config,
  extensions: Extensions = {},
): Promise<RunningServer> {
  const logger = createLogger(config.LOG_LEVEL);
  Logger.overrideLogger(logger);
  const clock = extensions.clock ?? new Clock();
  const listener = new Listener();
  const url = await listener.bind(config.HOST, config.PORT);
  let metrics: Metrics | undefined;
  let storage: Storage | undefined;
  let sandbox: Sandbox | undefined;
  let app: NestFastifyApplication | undefined;

  async function stop(): Promise<void> {
    app?.get(RunDriver).stop();
    app?.get(Watcher).stop();
    await Promise.all([listener.drain(), metrics?.close(), storage?.log.stopConsumers()]);
    await app?.close();
    await Promise.all([sandbox?.close(), storage?.close()]);
  }

  try {
    metrics = await Metrics.open(config);
    const secrets = await loadSecrets(config);
    storage = await openStorage(config, clock);
    sandbox = await openSandbox(config, extensions.sandboxPort);
    const { log, deployment } = storage;
    const urls = { publicUrl: config.PUBLIC_URL ?? url, sandboxUrl: sandbox.url };
    const stripe = extensions.takesSandboxPayments
      ? await sandboxStripeAccount(secrets, url, sandbox.url)
      : liveStripeAccount(config);
    const module = AppModule.register({
      ...extensions,
      stripe,
      config,
      secrets,
      log,
      deployment,
      observeCall: metrics?.observeCall,
      clock,
      ...urls,
    });
    app = await createHttpApp(module, logger, config.TRUST_PROXY);
    const commands = app.get(CommandBus);
    log.startConsumers(SAGAS, (command) => commands.execute(command), config.ROLE !== 'api');
    const fastify: FastifyInstance = app.getHttpAdapter().getInstance();
    const route: RequestListener = (request, response) => fastify.routing(request, response);
    listener.serve(config.ROLE === 'worker' ? healthOnly(route) : route);
    metrics?.serve(log, clock);
    return { url, sandboxUrl: sandbox.url, metricsUrl: metrics?.url, app, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
