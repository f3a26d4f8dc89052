import os

from prepwork.core.engine.cache import DiskCache, MemoryCache
from prepwork.core.storage.readers import files


def test_memory_drops_the_least_recently_used():
    cache = MemoryCache(budget=20)
    cache.add("a", 1, 10)
    cache.add("b", 2, 10)
    cache.find("a")
    cache.add("c", 3, 10)
    assert [cache.find(key) for key in "abc"] == [1, None, 3]


def test_disk_drops_the_least_recently_used(tmp_path):
    cache = DiskCache(tmp_path / "cache", budget=20)
    for age, name in enumerate("abc"):
        cache.find("a")
        with cache.adding(name) as draft:
            draft.write_bytes(b"x" * 10)
        sealed = (cache.folder / name).stat().st_mtime
        os.utime(cache.folder / name, (sealed + age, sealed))
    assert [bool(cache.find(name)) for name in "abc"] == [True, False, True]


def test_a_file_is_parsed_once_until_it_changes(run, file, monkeypatch):
    parsed, read = [], files.read
    monkeypatch.setattr(files, "read", lambda *arguments: parsed.append(1) or read(*arguments))
    path = file("a,b\n1,2\n")
    run(path)
    run(path, "drop col: a")
    assert len(parsed) == 1
    before = path.stat()
    path.write_text("a,b\n3,4\n")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns + (os.name == "nt")))  # as a copying tool leaves it
    assert run(path).rows == [["3", "4"]]
