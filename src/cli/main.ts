import { runCommand } from "./terminal/error.ts";
import { program } from "./program.ts";

await runCommand(() => program.parseAsync());
