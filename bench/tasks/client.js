// What a model runs to do the tasks: node client.js <side> next | tools | call <tool> | answer <text>
import { request } from "node:http";
import { text } from "node:stream/consumers";

const [side, ...args] = process.argv.slice(2);
const input = args[0] === "call" ? await text(process.stdin) : "";

request({ host: "127.0.0.1", port: process.env.TASKS_PORT ?? 8797, method: "POST" }, async (response) => {
  console.log(await text(response));
  if (response.statusCode !== 200) process.exitCode = 1;
}).end(JSON.stringify({ side, args, input }));
