import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { Logger } from "pino";
import { messageOf, ReleaseError } from "../base/errors.ts";
import type { Health } from "./health.ts";
import type { Metrics } from "./metrics.ts";

export type Routes = Record<string, ((request: IncomingMessage, response: ServerResponse) => unknown) | undefined>;

export const operatorRoutes = (health: Health, { registry }: Metrics): Routes => ({
  "GET /healthz": async (_, response) => {
    const problems = await health.problems();
    response.writeHead(problems.length > 0 ? 503 : 200, { "content-type": "text/plain; charset=utf-8" });
    response.end(`${problems.join("\n") || "ok"}\n`);
  },
  "GET /metrics": async (_, response) => {
    const body = await registry.metrics();
    response.writeHead(200, { "content-type": registry.contentType }).end(body);
  },
});

export async function listen(routes: Routes, host: string, port: number, logger: Logger): Promise<Server> {
  const server = createServer(async (request, response) => {
    const route = routes[`${request.method} ${request.url?.split("?", 1)[0]}`];
    try {
      await (route ? route(request, response) : response.writeHead(404).end("Not found.\n"));
    } catch (error) {
      logger.error({ url: request.url, error: messageOf(error) }, "a request failed");
      (response.headersSent ? response : response.writeHead(500)).end();
    }
  });
  await new Promise<void>((resolve, reject) => {
    server.once("error", (error) => {
      const problem = `Slipway cannot listen on ${host}:${port} (${error.message}).`;
      reject(new ReleaseError("cannot_listen", { problem, fix: "Set HOST and PORT to a free address." }));
    });
    server.listen({ host, port, backlog: 1024 }, resolve);
  });
  logger.info({ host, port: (server.address() as AddressInfo).port }, "listening");
  return server;
}
