"""A real Neo4j server on loopback, run from its Maven artifacts, for tests and benchmarks."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import neo4j
from filelock import FileLock

VERSION = os.environ.get("NEO4J_TEST_VERSION", "5.26.30")

POM = """<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>litkg</groupId><artifactId>test-server</artifactId><version>1</version>
  <dependencies>
    <dependency><groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{version}</version></dependency>
  </dependencies>
</project>
"""


def java():
    return shutil.which("java", path=Path(os.environ["JAVA_HOME"], "bin") if "JAVA_HOME" in os.environ else None)


def missing_tools():
    return [name for name, found in (("Java", java()), ("Maven", shutil.which("mvn"))) if not found]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")


def fetch_jars(version):
    """The folder of the server's jars, downloaded once into the user's cache folder."""
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "litkg-tests")
    cache.mkdir(parents=True, exist_ok=True)
    jars = cache / f"neo4j-{version}"
    with FileLock(cache / "download.lock"):
        if not jars.exists():
            with tempfile.TemporaryDirectory(dir=cache) as project:
                Path(project, "pom.xml").write_text(POM.format(version=version))
                goal = ["dependency:copy-dependencies", "-DincludeScope=runtime", "-DoutputDirectory=jars"]
                run(shutil.which("mvn"), "--batch-mode", "--quiet", *goal, cwd=project)
                Path(project, "jars").rename(jars)
    return jars


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Neo4jServer:
    """Keeps its data in `folder` and its port across restarts. `small` trades speed under load for a quick start."""

    password = "test-password"

    def __init__(self, folder, version=VERSION, small=True, heap="2g", page_cache="512m"):
        self.folder = Path(folder)
        self.version = version
        self.small, self.heap, self.page_cache = small, heap, page_cache
        self.port = free_port()
        self.uri = f"bolt://127.0.0.1:{self.port}"
        self.process = None

    def __enter__(self):
        self._configure()
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        main = "CommunityEntryPoint" if self.version.startswith("5.") else "Neo4jCommunity"
        arguments = [f"--home-dir={self.folder}", f"--config-dir={self.folder / 'conf'}", "--console-mode"]
        log = self.folder / "console.log"
        with log.open("ab") as output:
            command = [*self._java(), f"org.neo4j.server.{main}", *arguments]
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        deadline = time.monotonic() + 300
        while not self._answers():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"Neo4j did not start:\n{log.read_text()[-3000:]}")
            time.sleep(0.3)

    def kill(self):
        """End the server as a power cut would."""
        self.process.kill()
        self.process.wait()

    def driver(self):
        return neo4j.GraphDatabase.driver(
            self.uri, auth=("neo4j", self.password), telemetry_disabled=True, notifications_min_severity="OFF"
        )

    def cypher(self, text, **parameters):
        """Run Cypher as another user of the database would, past litkg."""
        with self.driver() as driver, driver.session() as session:
            return session.run(text, parameters).data()

    def clear(self, schema=False):
        self.cypher("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS")
        if schema:
            for kind, plural in (("CONSTRAINT", "CONSTRAINTS"), ("INDEX", "INDEXES")):
                for row in self.cypher(f"SHOW {plural} YIELD name, type WHERE type <> 'LOOKUP' RETURN name"):
                    self.cypher(f"DROP {kind} `{row['name']}`")

    def _answers(self):
        try:
            return bool(self.cypher("RETURN 1"))
        except (neo4j.exceptions.DriverError, neo4j.exceptions.TransientError):
            return False

    def _java(self):
        tuning = ["-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"] if self.small else [f"-Xmx{self.heap}"]
        opens = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")]
        return [java(), *tuning, *opens, "-cp", str(fetch_jars(self.version) / "*")]

    def _configure(self):
        settings = {
            "server.default_listen_address": "127.0.0.1",
            "server.bolt.enabled": "true",
            "server.bolt.listen_address": f"127.0.0.1:{self.port}",
            "server.bolt.advertised_address": f"127.0.0.1:{self.port}",
            "server.http.enabled": "false",
            "dbms.usage_report.enabled": "false",
            "client.allow_telemetry": "false",
            "server.memory.pagecache.size": "64m" if self.small else self.page_cache,
            "db.tx_log.preallocate": "false" if self.small else "true",
        }
        if not self.version.startswith("5."):  # later releases announce themselves on the local network
            settings |= {"server.fleet_discovery.enabled": "false", "dbms.fleet_manager.enabled": "false"}
            settings["db.query.default_language"] = "CYPHER_25"
        conf = self.folder / "conf"
        conf.mkdir(parents=True)
        (conf / "neo4j.conf").write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
        environment = os.environ | {"NEO4J_HOME": str(self.folder), "NEO4J_CONF": str(conf)}
        run(*self._java(), "org.neo4j.cli.AdminTool", "dbms", "set-initial-password", self.password, env=environment)
