import { once } from "node:events";
import { createServer } from "node:http";
import { FAULTS } from "../../../../support/mock-model/server.js";

/** A server in this process, which acts out the scenario once `start` is called. It does not keep the process alive. */
export async function servePeer(scenario, handle) {
  let fault;
  const server = createServer((request, response) => {
    response.setHeader("connection", "close");
    if (fault) fault(response);
    else handle(request, response);
  });
  server.on("connection", (socket) => socket.unref());
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    start() {
      fault = scenario === "cut" ? cutShort : FAULTS.get(scenario);
    },
  };
}

function cutShort(response) {
  response.writeHead(200, { "content-type": "application/json" });
  response.write("{", () => response.destroy());
}
