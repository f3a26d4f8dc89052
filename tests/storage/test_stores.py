import gzip
import io

import polars as pl
import pytest

import prepwork
from prepwork import Output, PrepworkError, ReadOptions

LAKE = ReadOptions(connection="lake")


def test_files_and_patterns_are_read_and_new_files_join(run, bucket):
    bucket.put_object(Key="in/sales_north.csv", Body=b"a,b\n1,2\n")
    bucket.put_object(Key="in/other.csv.gz", Body=gzip.compress(b"c\nx\n"))
    pattern = [f"s3://{bucket.name}/in/sales_{{region}}.*"]
    assert run([f"s3://{bucket.name}/in/other.csv.gz"], connection="lake").rows == [["x"]]
    assert run(pattern, connection="lake").rows == [["1", "2", "north"]]
    pl.DataFrame({"b": [4], "a": [3]}).write_parquet(content := io.BytesIO())
    bucket.put_object(Key="in/sales_south.parquet", Body=content.getvalue())
    bucket.put_object(Key="in/sales_north.csv", Body=b"a,b\n5,6\n")
    assert run(pattern, connection="lake").rows == [["5", "6", "north"], ["3", "4", "south"]]
    assert len(run([f"s3://{bucket.name}/in/"], connection="lake").rows) == 3


def test_a_dataset_in_a_store_is_browsed_run_and_published(workspace, bucket):
    root = f"s3://{bucket.name}"
    bucket.put_object(Key="in/a.csv", Body=b"a,b\n1,2\n")
    assert "bucket" in workspace.connections.test("lake")
    assert root in workspace.connections.browse("lake").folders
    assert workspace.connections.browse("lake", root).folders == [f"{root}/in"]
    (found,) = workspace.connections.browse("lake", f"{root}/in").files
    dataset = workspace.datasets.wrangle(workspace.sources.add(found, LAKE).id, "Flow")
    workspace.outputs.add(dataset.id, Output(connection="lake", path=f"{root}/out/a.jsonl"))
    workspace.jobs.run(dataset.id)
    assert bucket.Object("out/a.jsonl").get()["Body"].read() == b'{"a":1,"b":2}\n'
    workspace.datasets.delete(dataset.input_id, with_dependents=True)
    assert len(list(bucket.objects.all())) == 2


def test_what_cannot_be_read_or_written_is_named(bucket, file):
    root = f"s3://{bucket.name}"
    bucket.put_object(Key="in/a.csv", Body=b"a,b\n1,2\n")
    for source, target, says in [
        (f"{root}/in/b.csv", None, "There is no s3://.*b.csv"),
        (f"{root}/in/*.tsv", None, "No file matches"),
        (f"{root}/in/a.csv", f"{root}/in/a.csv", "it is a source"),
        (f"{root}/in/*.csv", f"{root}/in/new.csv", "part of the source"),
        (file("a\n1\n"), "s3://no-such-bucket/a.csv", "no bucket"),
        ("ftp://127.0.0.1/a.csv", None, "no other addresses"),
    ]:
        with pytest.raises(PrepworkError, match=says):
            prepwork.apply(source, "", target and Output(connection="lake", path=target), options=LAKE)
