"""Every benchmark that needs no GPU, one after another, with the peers in environments of their own.

    ./run python -m benchmarks DATA_FOLDER [NAME...] [--quick]

DATA_FOLDER holds corpora/ and topics/. Each benchmark also runs alone, with options: benchmarks.NAME.
"""

import argparse
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
WORK = HERE.parent / ".benchmarks"


def environment(name, *more):
    """The Python of an environment with benchmarks/NAME-requirements.txt."""
    folder = WORK / name
    subprocess.run(["uv", "venv", "--quiet", "--allow-existing", "--python", sys.executable, folder], check=True)
    wanted = ["--compile-bytecode", "--requirement", HERE / f"{name}-requirements.txt", *more]
    subprocess.run(["uv", "pip", "install", "--quiet", "--python", folder, *wanted], check=True)
    return folder / "bin" / "python"


def with_peers():
    return environment("peers", "--editable", HERE.parent)


# Each gives the Python to run in, and then the arguments.
BENCHMARKS = {
    "topics": lambda data: [sys.executable, data],
    "quality": lambda data: [sys.executable, data, "--annif", environment("annif")],
    "search": lambda data: [sys.executable, data],
    "attached": lambda data: [sys.executable, data],
    "serve": lambda data: [sys.executable, data, "--annif", environment("annif")],
    "records": lambda _: [sys.executable],
    "enrich": lambda data: [sys.executable, data, "--annif", environment("annif"), "--patience", "5.5"],
    "layer": lambda data: [with_peers(), data],
    "store": lambda data: [sys.executable, data],
    "ingest": lambda data: [sys.executable, data],
    "night": lambda data: [sys.executable, data],
    "queries": lambda data: [sys.executable, data, "--sweep"],
    "cluster": lambda data: [sys.executable, data],
    "scale": lambda _: [sys.executable],
}
QUICK = ["enrich", "night", "ingest"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"default: {' '.join(BENCHMARKS)}")
    parser.add_argument("--quick", action="store_true", help=f"only {', '.join(QUICK)}, on the smallest corpus")
    options, failed = parser.parse_args(), []
    offered = QUICK if options.quick else BENCHMARKS
    if unknown := set(options.names) - set(offered):
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
    for name in options.names or offered:
        python, *arguments = BENCHMARKS[name](options.data.absolute())
        arguments += ["--corpus", "zh_mixed"] * options.quick
        print(f"\n## {name}\n", flush=True)
        if subprocess.run([python, "-m", f"benchmarks.{name}", *arguments], cwd=HERE.parent).returncode:
            failed.append(name)
    if failed:
        raise SystemExit(f"failed, or missed a target: {', '.join(failed)}")


if __name__ == "__main__":
    main()
