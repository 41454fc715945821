import io
import pickle
import random
import tarfile
import zipfile

import pytest

from prufer.inputs.sources import find_files, source_endings

FILES = {"p/z.py": b"z = 1", "p/a/B.java": b"class B {}", "q/empty.go": b"", "p/n.ipynb": b"{}"}


def tar(path, files, mode="w:gz"):
    with tarfile.open(path, mode) as archive:
        for name, data in files.items():
            info = tarfile.TarInfo(f"./{name}")
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
        link = tarfile.TarInfo("p/link.py")
        link.type, link.linkname = tarfile.SYMTYPE, "z.py"
        archive.addfile(link)
    return path


def found(path):
    skips = []
    return list(find_files([path], source_endings(None), skips.append)), skips


@pytest.mark.parametrize(
    ("name", "mode"),
    [("a.TAR.GZ", "w:gz"), ("a.tgz", "w:gz"), ("a.tar", "w"), ("a.tar.xz", "w:xz")],
)
def test_a_tar_reads_like_a_zip_in_any_order_and_process(tmp_path, name, mode):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for inner, data in FILES.items():
            archive.writestr(inner, data)
    files, skips = found(tar(tmp_path / name, FILES | {"p/._z.py": b"\0"}, mode))
    (tmp_path / name).unlink()
    assert [file.inner for file in files] == [file.inner for file in found(tmp_path / "a.zip")[0]]
    for file in [*reversed(files), *pickle.loads(pickle.dumps(files))]:
        assert file.read(100) == FILES[file.inner]
        assert file.project == f"{tmp_path / name}/{file.inner[0]}"
    reasons = ["other file type", "symbolic link", "notebook, which is not read"]
    assert [skip.reason for skip in skips] == reasons


@pytest.mark.parametrize(("name", "mode"), [("a.tar.gz", "w:gz"), ("a.tar", "w")])
def test_a_damaged_tar_is_refused(tmp_path, name, mode):
    files = {f"{i}.py": random.Random(i).randbytes(512) for i in range(9)}
    data = tar(tmp_path / name, files, mode).read_bytes()
    for damaged in (data[:2048], data[:2700], data[:2050] + b"xx" + data[2052:], b"no tar"):
        (tmp_path / name).write_bytes(damaged)
        files, (skip,) = found(tmp_path / name)
        assert files == []
        assert "cannot be unpacked" in skip.detail
