"""Does a fixed amount of work on every CPU, and prints how many seconds that took."""
import argparse, ast, inspect, os, time

source = inspect.getsource(argparse)
start = time.monotonic()
for _ in os.sched_getaffinity(0):
    if os.fork() == 0:
        for _ in range(60):
            compile(ast.unparse(ast.parse(source)), "x", "exec")
        os._exit(0)
for _ in os.sched_getaffinity(0):
    os.wait()
print(time.monotonic() - start)
