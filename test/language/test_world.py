from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grounding_nodes.errors import GroundingError
from grounding_nodes.language.interpreter import Interpreter
from grounding_nodes.language.world import Name, World, load_world
from test.language.worlds import texts

CLEAN = "self: Otto\ntargets: [Ann]\nobjects:\n  - {name: fern, aliases: [plant]}\n  - no\n  - 12\n"


def load(folder, content):
    path = folder / "world.yaml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_world(path)


def test_every_scalar_stays_a_name(tmp_path):
    assert load(tmp_path, CLEAN) == World(
        robot=Name("Otto"),
        targets=(Name("Ann"),),
        objects=(Name("fern", ("plant",)), Name("no"), Name("12")),
    )


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.replace("targets", "Targets").replace("name", "NAME"),
        CLEAN.replace("[Ann]", "Ann").replace("[plant]", "plant"),
        f"# ours\n---\n{CLEAN}areas:\n",
    ],
)
def test_files_as_people_save_them(tmp_path, saved):
    assert load(tmp_path, saved) == load(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("areas: [a]\nobjcts: [desk]", "line 2: unknown key 'objcts'; did you mean 'objects'"),
        ("objects: [{name: fern, alias: plant}]", "unknown key 'alias'"),
        ("objects: [{aliases: [plant]}]", "has no 'name'"),
        ("areas: [Study]\nobjects:\n- desk\n- study", "line 4: 'study' is already in the world"),
        ("objects: ['???']", "'???' has no letter or digit"),
        ("objects: [[desk]]", "expected a single value"),
        ("targets: [any]", "'any' is kept"),
        ("self: [a, b]", "'self' takes one name"),
        ('objects: ["a\\eb"]', "control character"),
        ("objects: desk, fern", "'desk, fern' looks like a list"),
        ("objects:\n  desk\n  fern", "'desk fern' looks like a list"),
        ("objects: [desk; fern]", "'desk; fern' looks like a list"),
        ("areas: [hall]\nsynonyms: {hall: lobby}", "'hall' is a name"),
        ("relations: [{name: atop, aliases: [near]}]", "'near' is built in"),
        (f"objects: [{'a' * 300}]", "over 200 characters"),
        (f"objects: [{{name: a, aliases: [{'b,' * 20_000}]}}]", "more than 20,000"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_names_its_entry(tmp_path, content, message):
    with pytest.raises(GroundingError) as error:
        load(tmp_path, content)
    assert message in str(error.value) and "world.yaml" in str(error.value)


def test_synonyms_relations_and_actions_work_at_once(tmp_path):
    world = load(
        tmp_path,
        """
        targets: [Ann]
        objects: [desk]
        relations: [{name: under, aliases: [beneath]}, {name: In front of, aliases: [afore]}]
        actions: [{name: charging, aliases: [plugged in]}, {name: moving, aliases: [tootling]}]
        synonyms: {the boss: Ann, legging it: running}
        """,
    )
    said = {
        "the boss is beneath the desk": "Ann is under the desk.",
        "Ann is plugged in afore the desk": "Ann is charging in front of the desk.",
        "Ann is tootling north": "Ann is moving north.",
    }
    assert {text: texts(Interpreter(world).parse(text)) for text in said} == said


@pytest.mark.parametrize("path", sorted(Path(__file__).parents[2].glob("config/worlds/*.yaml")))
def test_the_example_worlds_load(path):
    assert load_world(path).areas


KEYS = ["self: ", "areas: ", "targets:", "synonyms: ", "actions: ", "name: ", "aliases: ", "- "]


@given(st.lists(st.sampled_from([*KEYS, *"[]{},\n\n  a&*"]) | st.text(max_size=4), max_size=15))
def test_any_file_gives_a_usable_world_or_a_message(tmp_path_factory, pieces):
    try:
        world = load(tmp_path_factory.getbasetemp(), "".join(pieces))
    except GroundingError as error:
        assert "world.yaml" in str(error)
    else:
        assert Interpreter(world).parse("someone is near a").reply


def test_no_break_spaces_are_spaces(tmp_path):
    (tmp_path / "world.yaml").write_text("objects:\n-\xa0desk\n-\xa0fern", encoding="utf-8")
    assert [name.name for name in load_world(tmp_path / "world.yaml").objects] == ["desk", "fern"]
