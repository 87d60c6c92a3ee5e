import type { AddressInfo } from 'node:net';
import { NestFactory } from '@nestjs/core';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { APIS, AppModule } from './app.module.js';
import { OperatorService, RestoredAccess } from './modules/identity/index.js';
import { createLogger, localUrlOf, StartupError, type Settings } from './platform/index.js';
import { githubRoute } from './transports/http/github-route.js';
import { createHttpAdapter } from './transports/http/http-adapter.js';
import { serveWebApp } from './transports/http/web-app.js';
import { oauthRoutes } from './transports/oauth/oauth-routes.js';
import { serveOpenApi } from './transports/rest/openapi.js';

export interface RunningServer {
  app: NestFastifyApplication;
  /** Where this machine reaches it. */
  url: string;
  /** Whether this start found the store empty. */
  firstStart: boolean;
}

export async function startServer(settings: Settings): Promise<RunningServer> {
  const adapter = createHttpAdapter(settings.publicUrl);
  // Silent until it is up: a failed start is reported once, by the caller.
  const options = { logger: false as const, abortOnError: false, bodyParser: false };
  const app = await NestFactory.create<NestFastifyApplication>(AppModule.register(settings), adapter, options);
  // Until the first admin exists, requests wait: whoever sees the server ready must find their key working.
  let founding: Promise<boolean> | undefined;
  const found = (): Promise<boolean> => (founding ??= app.get(OperatorService).ensureFounded());
  adapter.getInstance().addHook('onRequest', async () => void (await found()));
  try {
    serveOpenApi(app, APIS);
    await adapter.getInstance().register(serveWebApp);
    await adapter.getInstance().register(oauthRoutes(app));
    await adapter.getInstance().register(githubRoute(app));
    await app.init();
    // Listening comes first, so that a taken port does not use up the first start and its one showing of a key.
    const url = await listen(app, settings);
    app.useLogger(createLogger(settings));
    app.get(RestoredAccess).report();
    return { app, url, firstStart: await found() };
  } catch (error) {
    await app.close();
    throw error;
  }
}

async function listen(app: NestFastifyApplication, { host, port }: Settings): Promise<string> {
  await app.listen(port, host).catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === 'EADDRINUSE' ? 'something else is listening there' : error.message;
    throw new StartupError(`Cannot listen on ${host}:${port}: ${cause}. Set HOST or PORT to another.`);
  });
  return localUrlOf(app.getHttpServer().address() as AddressInfo);
}
