// Kills the process with this id once standard input ends, which it does however our parent dies.
process.stdin.resume().on("close", () => process.kill(Number(process.argv[2]), "SIGKILL"));
