import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { folderInMemory } from "../harness/workerd.ts";
import { startServers } from "./servers.ts";
import { openSession, type Session } from "./session.ts";
import { startExecutor } from "./sides/executor.ts";
import { startPostern } from "./sides/postern.ts";
import type { StartSide } from "./sides/side.ts";
import { prepare, type Task } from "./task.ts";

const SIDES: Record<string, StartSide> = { postern: startPostern, executor: startExecutor };

const USAGE = "Commands: next, tools, call <tool> (with JSON on stdin), answer <text>";

function run(session: Session, [command, ...words]: string[], input: string) {
  if (command === "next" || command === "tools") return session[command]();
  if (command === "call" && words[0]) return session.call(words[0], input);
  if (command === "answer" && words.length) return session.answer(words.join(" "));
  throw new Error(USAGE);
}

/** Starts each side on servers of its own, and answers the client until the process is ended. */
export async function serve(names: string[], tasks: Task[], dir: string, port: number): Promise<void> {
  const sessions = new Map<string, Session>();
  const listener = createServer(async (request, response) => {
    try {
      const { side, args, input } = JSON.parse(await text(request));
      const session = sessions.get(side);
      if (!session) throw new Error(`No side named ${side} is ready.`);
      response.end(await run(session, args, input));
    } catch (error) {
      response.writeHead(400).end(String(error));
    }
  });
  await once(listener.listen(port, "127.0.0.1"), "listening");
  mkdirSync(dir, { recursive: true });

  const stops: (() => Promise<unknown>)[] = [];
  const end = (code: number) =>
    Promise.allSettled(stops.map((stop) => stop())).then(() => process.exit(code));
  // The harness's own handlers exit at once, which would leave the servers' folders behind.
  for (const signal of ["SIGINT", "SIGTERM"]) process.removeAllListeners(signal).once(signal, () => end(0));

  const starts = Object.entries(SIDES).filter(([name]) => names.includes(name));
  await Promise.all(
    starts.map(async ([name, startSide]) => {
      const servers = await startServers();
      stops.push(servers.stop);
      const ready = await Promise.all(tasks.map((task) => prepare(task, servers.apis)));
      const { client, stop } = await startSide(servers.accesses, folderInMemory());
      stops.push(stop);
      sessions.set(name, await openSession(client, ready, join(dir, name)));
      console.log(`Ready: node bench/tasks/client.js ${name} next`);
    }),
  ).catch((error) => {
    console.error(error);
    return end(1);
  });
  console.log(`${USAGE}\nResults and transcripts: ${dir}`);
}
