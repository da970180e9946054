import gzip
import json
import random
import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grounding_nodes.errors import GroundingError
from grounding_nodes.storage.episode_file import episode_from_json, read_episodes
from test.storage import processes
from test.storage.builders import as_text, episodes, held, ignore, plain, teach

LINE = '{"text":"röd","objects":[{"id":"7","groups":{"size":[0.5]}}],"referent":"7"}'
EXPECTED = ("röd", "", "7", None, ("7",), ("",), [0], {"size": [[0.5]]}, {})


def read(tmp_path, content, name="e.jsonl", **options):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [plain(episode) for episode in read_episodes(path, **options)]


@pytest.mark.parametrize(
    "content",
    [
        f"{LINE}\n{LINE}",
        f"\ufeff{LINE}\r\n\r\n \t\r\n{LINE}\r\n",
        f"{LINE}\r{LINE}\r",
        f"\ufeff{LINE}\n" * 2,
        f"{LINE}\n".replace('"7"', "7") + LINE.replace('"7"', "7.0"),
        f"{LINE}\n".replace("[0.5]", "0.5") * 2,
        f"{LINE}\n".replace("text", "Text").replace('"id"', '"ID"') * 2,
        f"{LINE}\n".replace('"size"', '"hue":null,"size"').replace('"id"', '"label":null,"id"') * 2,
    ],
)
def test_the_same_episodes_however_they_are_saved(tmp_path, content):
    assert read(tmp_path, content) == [EXPECTED] * 2
    assert read(tmp_path, gzip.compress(content.encode()), "E.JSONL.GZ") == [EXPECTED] * 2


def test_every_optional_field(tmp_path):
    objects = [
        {"id": "a", "label": "cup", "attention": 0.25, "groups": {"pose": [1, None]}},
        {"id": "b", "groups": {"hue": [20]}, "periods": {"hue": 360}},
    ]
    data = {
        "text": "t",
        "objects": objects,
        "speaker": "Roy",
        "stamp": 3,
        "periods": {"pose": [0, 4]},
    }
    groups = {"pose": [[1, None], [None, None]], "hue": [[None], [20]]}
    periods = {"pose": (0, 4), "hue": (360,)}
    expected = ("t", "Roy", "", 3, ("a", "b"), ("cup", ""), [0.25, 0], groups, periods)
    assert read(tmp_path, json.dumps(data)) == [expected]


def test_text_is_needed_only_when_asked_for(tmp_path):
    assert read(tmp_path, '{"objects": []}', needs_text=False)[0][0] == ""


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (LINE[:-9], "not JSON"),
        ("[]", "must be a JSON object"),
        (LINE.replace("referent", "referant"), "did you mean 'referent'"),
        (LINE.replace("groups", "group"), "did you mean 'groups'"),
        (LINE.replace("referent", "text"), "'text' is given twice"),
        (LINE.replace("referent", "TEXT"), "'text' is given twice"),
        (LINE.replace("0.5", '"0,5"'), "'0,5' where a number should be"),
        (LINE.replace("0.5", "[0.5]"), "where a number should be"),
        (LINE.replace('"id":"7",', ""), "no 'id'"),
        (LINE.replace('"text":"röd",', ""), "no 'text'"),
        (LINE.replace('"röd"', "true"), "'text' must be text"),
        (LINE.replace("röd", "a" * 10_001), "over 10,000 characters"),
        ('{"text": "red"}', "needs 'objects'"),
        ('{"text": "red", "objects": [], "stamp": NaN}', "stamp is not a finite number"),
        ('{"text": "red", "objects": [], "origin": "?"}', "'origin'"),
        (json.dumps({"text": "", "objects": [{"id": n} for n in range(1001)]}), "1,000 objects"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_is_named_with_its_cause(tmp_path, line, cause):
    with pytest.raises(GroundingError, match=rf"e\.jsonl, line 3: .*{re.escape(cause)}"):
        read(tmp_path, f"{LINE}\n\n{line}\n{LINE}\n")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("e.jsonl", f"\n{LINE}".encode("latin-1"), "line 2: this is not UTF-8"),
        ("e.jsonl", LINE.encode("utf-16"), "line 1: this is not UTF-8"),
        ("e.jsonl.gz", gzip.compress(LINE.encode())[:-12], "cut short"),
        ("e.jsonl.gz", LINE.encode(), "gzip data is damaged"),
        ("e.xlsx", b"PK", "save its sheet as CSV"),
    ],
    ids=range(5),
)
def test_a_file_of_the_wrong_kind_is_named(tmp_path, name, content, message):
    with pytest.raises(GroundingError, match=message):
        read(tmp_path, content, name)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(GroundingError, match=r"cannot read .*No such file"):
        list(read_episodes(tmp_path / "missing.jsonl"))


def test_unusable_parts_are_left_out_and_named_once(tmp_path):
    lines = [LINE, LINE.replace("0.5", "NaN"), LINE.replace("0.5", "9" * 400), LINE[:-3] + '8"}']
    complaints = []
    read_back = read(tmp_path, "\n".join(lines), complain=complaints.append)
    assert [episode[7]["size"] for episode in read_back] == [[[0.5]], [[None]], [[None]], [[0.5]]]
    assert [complaint.partition(", ")[2] for complaint in complaints] == [
        "line 2: group 'size' has a value that is not a finite number",
        "line 4: the referent is not one of the objects",
    ]


def test_learning_a_mended_file_ends_as_one_clean_run(tmp_path, monkeypatch):
    monkeypatch.setattr("grounding_nodes.storage.state.BATCH_SECONDS", 0)
    taught = episodes(10) * 2
    lines = as_text(taught).splitlines()
    path = tmp_path / "e.jsonl"
    path.write_text("\n".join([*lines[:15], lines[15][:-1], *lines[16:]]))
    with pytest.raises(GroundingError, match="line 16"):
        teach(tmp_path / "state", read_episodes(path))
    path.write_text("\n".join(lines))
    assert teach(tmp_path / "state", read_episodes(path)) == 5
    assert held(tmp_path / "state") == [plain(episode) for episode in taught]


def test_progress_reaches_the_end_of_the_file(tmp_path):
    reached = []
    read(tmp_path, f"{LINE}\n" * 500, progress=reached.append)
    assert reached == sorted(reached)
    assert reached[0] < reached[-1] == (tmp_path / "e.jsonl").stat().st_size


@pytest.mark.parametrize(
    ("name", "make", "message"),
    [
        ("e.jsonl.gz", lambda: gzip.compress(b"a" * 10**7) * 1000, "characters long"),
        ("e.jsonl.gz", lambda: gzip.compress(b"\n" * 10**7) * 1000, "unpacks to over"),
        ("e.jsonl.gz", lambda: gzip.compress((b" " * 10**6 + b"\n") * 9) * 1000, "unpacks to over"),
        ("e.jsonl", lambda: b"[" * 10**6, "nested more than"),
        ("e.jsonl", lambda: b'{"text":"","objects":[' + b"{}," * 10**6 + b"{}]}", "no 'id'"),
        ("e.csv", lambda: b"text,id\n" + b"".join(b"a,%d\n" % n for n in range(10**6)), "objects"),
        ("e.csv", lambda: b'text,id\n"' + b"a\n" * 10**6, "check its quotes"),
        ("e.csv", lambda: b"text,id" + b"".join(b",v.%d" % n for n in range(500_000)), "columns"),
        ("e.csv", lambda: b"text,size\na," + b"1" * 100_000 + b"x", "not a number"),
    ],
)
def test_input_past_a_limit_is_refused_under_a_cap(tmp_path, name, make, message):
    (tmp_path / name).write_bytes(make())
    assert message in processes.elsewhere(processes.count_under_a_cap, tmp_path / name)


KEYS = "text objects referent stamp speaker periods origin id groups label attention".split()  # noqa: SIM905
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=6,
)


@given(st.sampled_from(KEYS), JSON)
def test_any_value_under_any_key_gives_an_episode_or_a_message(key, value):
    data = json.loads(LINE)
    (data["objects"][0] if key in KEYS[-4:] else data)[key] = value
    with suppress(GroundingError):
        assert as_text([episode_from_json(data, ignore)]).count("\n") == 1


TABLE = (
    "Episode;Utterance;Object;Referent;colour_l;colour_a;hue (period 360);stamp;attention\n"
    '1;"red; big";a;x;1,5;2,125;[3];2027-01-02T03:04:05Z;0,5\n;;b;;1e3;5%;;;\n2;blue;a;1;0;0;0;7;\n'
)


@pytest.mark.parametrize(("name", "sample"), [("e.jsonl", f"{LINE}\n" * 2), ("e.csv", TABLE)])
def test_mangled_files_give_episodes_or_a_message(tmp_path, name, sample):
    rng = random.Random(0)
    pieces = [bytes([byte]) for byte in b'\0\xff\r\n\t",;.:[]{}()%#-_e019 '] + [b"", "²٣".encode()]
    refused = 0
    for _ in range(1500):
        content = bytearray(sample.encode())
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(content))
            content[at : at + rng.choice([0, 1, 1, 5])] = rng.choice(pieces)
        try:
            read(tmp_path, bytes(content), name, complain=ignore)
        except GroundingError as error:
            assert str(error).startswith(str(tmp_path / name))
            assert str(error).isprintable()
            refused += 1
    assert 0 < refused < 1500


def test_the_manuals_examples_are_read_as_it_says(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/episodes.md").read_text()
    examples = dict(re.findall(r"```(\w+)\n(.*?)```", manual, re.DOTALL))
    episodes = read(tmp_path, examples["json"]) + read(tmp_path, examples["csv"], "e.csv")
    assert [episode[2] for episode in episodes] == ["7", "a", "b"]
    assert all(list(episode[7]) == ["colour", "size"] for episode in episodes)
