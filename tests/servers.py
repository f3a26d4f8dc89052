"""Real PostgreSQL, MariaDB and S3 servers on loopback, started when a test first wants one."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

import pytest
import sqlalchemy as sa

import prepwork
from tests.waiting import wait_for

PASSWORD = "made-up p@ss/word"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def program(name, server):
    folders = [os.environ["PATH"], "/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    if found := shutil.which(name, path=os.pathsep.join(folders)):
        return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{server} is not installed")


@contextmanager
def own_folder():
    """With how to run a program in it. Neither database runs as root."""
    with tempfile.TemporaryDirectory() as folder:
        user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        if user:
            shutil.chown(folder, user)
        yield Path(folder), {"user": user, "cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


@contextmanager
def running(command, is_up, stop=signal.SIGTERM, **how):
    def answers():
        assert process.poll() is None, f"{command[0]} ended"
        with suppress(OSError, sa.exc.OperationalError):
            is_up()
            return True

    with subprocess.Popen(command, **how) as process:
        try:
            wait_for(answers)
            yield process
        finally:
            process.send_signal(stop)


def engine_of(driver, user, port, database):
    url = sa.URL.create(driver, user, PASSWORD, "127.0.0.1", port, database)
    return sa.create_engine(url, poolclass=sa.NullPool, isolation_level="AUTOCOMMIT")


@contextmanager
def postgresql():
    """Gives an engine for setting things up, whose `stopped()` has the server away for a while."""
    port, initdb = free_port(), Path(program("initdb", "PostgreSQL"))
    with own_folder() as (folder, how):
        (folder / "password").write_text(PASSWORD)
        setup = ["-Ddata", "-Uanalyst", "--pwfile=password", "-Ascram-sha-256", "-EUTF8", "--no-locale", "--no-sync"]
        subprocess.run([initdb, *setup], check=True, **how)
        settings = ["listen_addresses=127.0.0.1", "unix_socket_directories=", "DateStyle=German", "TimeZone=Asia/Tokyo"]
        command = [initdb.with_name("postgres"), "-Ddata", f"-p{port}", "-F", *(f"-c{s}" for s in settings)]
        engine = engine_of("postgresql+psycopg", "analyst", port, "postgres")
        start = partial(running, command, lambda: engine.connect().close(), signal.SIGINT, **how)
        with ExitStack() as server:

            @contextmanager
            def stopped():
                server.close()
                yield
                server.enter_context(start())

            server.enter_context(start())
            engine.stopped = stopped
            yield engine


@contextmanager
def mariadb():
    port, install = free_port(), program("mariadb-install-db", "MariaDB")
    with own_folder() as (folder, how):
        common = ["--no-defaults", f"--datadir={folder}/data", "--innodb-log-file-size=8M"]
        subprocess.run([install, *common], check=True, **how)
        (folder / "start.sql").write_text(f"GRANT ALL ON *.* TO analyst@'127.0.0.1' IDENTIFIED BY '{PASSWORD}';")
        network = ["--bind-address=127.0.0.1", f"--port={port}", f"--socket={folder}/socket", "--skip-name-resolve"]
        command = [program("mariadbd", "MariaDB"), *common, *network, f"--init-file={folder}/start.sql", "--sql-mode="]
        engine = engine_of("mysql+pymysql", "analyst", port, "mysql")
        with running(command, lambda: engine.connect().close(), **how):
            yield engine


class Database:
    """An empty one, known to the workspace as `db`."""

    def __init__(self, engine, workspace):
        self.engine, url, self.kind = engine, engine.url, engine.dialect.name
        where = {} if self.kind == "sqlite" else {"host": url.host, "port": url.port, "user": url.username}
        self.connection = prepwork.Connection(name="db", kind=self.kind, database=url.database, **where)
        workspace.connections.save(self.connection)

    def __call__(self, *statements):
        with self.engine.connect() as connection:
            for statement in statements:
                result = connection.exec_driver_sql(statement, execution_options={"no_parameters": True})
            return [tuple(row) for row in result] if result.returns_rows else None


@pytest.fixture(scope="session")
def postgresql_server():
    with postgresql() as engine:
        yield engine


@pytest.fixture(scope="session")
def mysql_server():
    with mariadb() as engine:
        yield engine


@contextmanager
def empty_catalog(server):
    """Its URL."""
    name = f"catalog{os.urandom(4).hex()}"
    with server.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name} TEMPLATE template0 LC_CTYPE 'C.UTF-8'")
    yield server.url.set(drivername="postgresql", database=name).render_as_string(hide_password=False)
    with server.connect() as connection:
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["in sqlite", "in postgresql"])
def catalog(request, monkeypatch):
    """Has the workspace keep its catalog in each database in turn."""
    if request.param == "in sqlite":
        yield None
    else:
        with empty_catalog(request.getfixturevalue("postgresql_server")) as url:
            monkeypatch.setenv("PREPWORK_CATALOG", url)
            yield url


both_catalogs = pytest.mark.usefixtures("catalog")


@pytest.fixture(params=["sqlite", "postgresql", "mysql"])
def database(request, workspace, tmp_path, monkeypatch):
    monkeypatch.setenv("PREPWORK_PASSWORD_DB", PASSWORD)
    if request.param == "sqlite":
        engine = sa.create_engine(f"sqlite:///{tmp_path}/data.db", poolclass=sa.NullPool, isolation_level="AUTOCOMMIT")
        engine.connect().close()
        return Database(engine, workspace)
    server, name = request.getfixturevalue(f"{request.param}_server"), f"test{os.urandom(4).hex()}"
    with server.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}" + " CHARSET utf8mb4" * (request.param == "mysql"))
    return Database(engine_of(server.url.drivername, server.url.username, server.url.port, name), workspace)


def on(*kinds):
    return pytest.mark.parametrize("database", kinds, indirect=True)


@pytest.fixture(scope="session")
def s3_endpoint():
    port = free_port()
    command = [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", str(port)]
    with running(command, lambda: socket.create_connection(("127.0.0.1", port)).close(), stderr=subprocess.DEVNULL):
        yield f"http://127.0.0.1:{port}"


@pytest.fixture
def bucket(s3_endpoint, workspace, monkeypatch):
    """An empty one, reached by the connection `lake`."""
    import boto3

    monkeypatch.setenv("PREPWORK_PASSWORD_LAKE", PASSWORD)
    workspace.connections.save(prepwork.Connection(name="lake", kind="s3", user="dummy", endpoint=s3_endpoint))
    keys = {"aws_access_key_id": "dummy", "aws_secret_access_key": "dummy", "region_name": "us-east-1"}
    return boto3.resource("s3", endpoint_url=s3_endpoint, **keys).create_bucket(Bucket=f"b{os.urandom(4).hex()}")
