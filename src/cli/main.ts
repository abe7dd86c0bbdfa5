import { runCommand } from "./error.ts";
import { program } from "./program.ts";

await runCommand(() => program.parseAsync());
