import pytest

import prepwork
from prepwork import PrepworkError


def test_a_patterns_parts_become_columns_and_new_files_join_the_next_job(workspace, file, tmp_path):
    for name in ("sales_north_10.csv", "sales_north_9.CSV", "costs_north_9.csv", "~$sales_x_1.csv"):
        file("region,n\nown,1\n", name)
    source = workspace.sources.add(tmp_path / "sales_{region}_{week}.csv")
    dataset = workspace.datasets.wrangle(source.id, "Flow")
    assert source.name == "sales"
    assert workspace.datasets.sample(dataset.id).view.to_frame().rows(named=True) == [
        {"region": "own", "n": "1", "region_2": "north", "week": week} for week in ("9", "10")
    ]
    file("n,regoin\n2,x\n", "sales_far_east_9.csv")
    job = workspace.jobs.run(dataset.id)
    assert job.rows_out == 3
    assert any('region is "far_east" and week is "9"' in warning for warning in job.warnings)
    assert any('sales_far_east_9.csv: it lacks "region"' in warning for warning in job.warnings)
    assert '"sales_{region}_{week}.csv"' in workspace.export_flow(dataset.flow_id)


def test_a_folder_gives_its_data_files_and_a_double_star_goes_deeper(run, file, tmp_path):
    (tmp_path / "in/2026").mkdir(parents=True)
    file("a\nx\n", "in/one.csv"), file('[{"a": "y"}]', "in/two.json"), file("Hello.", "in/README.txt")
    file("a\nz\n", "in/2026/three.csv")
    assert run(tmp_path / "in")["a"] == ["x", "y"]
    assert run(tmp_path / "in").warns("left out as not data: README.txt")
    assert run(tmp_path / "in/**/*.csv")["a"] == ["z", "x"]
    assert run(tmp_path / "in/{year}/*.csv").rows == [["z", "2026"]]
    with pytest.raises(PrepworkError, match="No file matches"):
        run(tmp_path / "in/*.xlsx")


def test_a_name_that_looks_like_a_pattern_is_itself(run, file):
    file("a\nother\n", "x.csv")
    assert run(file("a\nown\n", "{x}.csv")).rows == [["own"]]


@pytest.mark.parametrize("source", ["in", "in/*.csv", "in/{x}.csv", "link/*.csv"])
@pytest.mark.parametrize("target", ["in/new.csv", "link/new.csv", "in/NEW.CSV"])
def test_an_output_cannot_fall_inside_its_source(file, tmp_path, source, target):
    (tmp_path / "in").mkdir()
    (tmp_path / "link").symlink_to(tmp_path / "in")
    file("a\n1\n", "in/one.csv")
    with pytest.raises(PrepworkError, match="part of the source"):
        prepwork.apply(tmp_path / source, "", tmp_path / target)


def test_dozens_of_files_are_read_as_a_few_are_and_a_change_in_one_shows(run, file):
    files = [file(f"a,b\n{n},x\n" + "0,y\n" * 60, f"{n:02}.csv") for n in range(29)] + [file("c,a\nz,9\n", "last.csv")]
    steps = "derive value: RIGHT($filepath, 6) as: 'file'", "keep row: a > 27 || ISMISSING(b)"
    assert run(files, *steps).rows == [["28", "x", None, "28.csv"], ["9", None, "z", "st.csv"]]
    file("a,b\n77,x\n", "03.csv")
    assert run(files, *steps)["a"] == ["77", "28", "9"]
