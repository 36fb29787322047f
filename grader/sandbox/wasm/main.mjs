// The Deno process. Python gets a thread of its own, so that this one can notice that the grader
// is gone even while a submission spins.

const grader = Deno.ppid;
setInterval(() => Deno.ppid === grader || Deno.exit(1), 1000);
new Worker(new URL("host.mjs", import.meta.url), { type: "module" }).onmessage = () => Deno.exit();
