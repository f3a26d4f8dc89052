import prepwork
from tests.servers import both_catalogs

pytestmark = both_catalogs


def test_versions_say_who_changed_what_and_can_be_compared_and_restored(wrangled, home):
    editor = wrangled("x\n2\n1\n", "sort order: x")
    theirs = prepwork.Workspace(home, user="second").edit(editor.id)
    theirs.add("keep row: x > 1")
    theirs.undo()
    theirs.replace(0, "sort order: -x")
    edited, undone, first, _ = versions = editor.history.versions()
    assert [version.what.partition(":")[0] for version in versions] == [
        "Edited",
        "Added",
        "Added",
        "Started the recipe",
    ]
    assert (edited.who, edited.is_current, first.is_current) == ("second", True, False)
    assert [(line.change, line.text) for line in editor.history.compare(first.id, undone.id)] == [
        ("same", "sort order: x"),
        ("added", "keep row: x > 1"),
    ]

    theirs.restore(undone.id)
    assert theirs.state().end.view.texts("x").to_list() == ["2"]
    theirs.undo()
    assert theirs.state().end.view.texts("x").to_list() == ["2", "1"]
