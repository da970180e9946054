import csv
import io
import random
import re

import pytest

from grounding_nodes.episode import Episode, Percept, Scene
from grounding_nodes.errors import GroundingError
from grounding_nodes.storage.episode_file import read_episodes
from test.storage.builders import episodes, plain

CLEAN = """utterance,object,referent,colour_l,colour_a,colour_b,size
the red one,a,1,53.5,80,67,0.5
the red one,b,0,32,79,-107.5,1.125
small,a,0,53.5,80,67,0.5
small,b,1,32,79,-107.5,
"""


@pytest.fixture
def read(tmp_path):
    def read(text, name="t.csv", **options):
        (tmp_path / name).write_bytes(text.encode())
        return list(read_episodes(tmp_path / name, **options))

    return read


def expected():
    a = Percept("a", {"colour": [53.5, 80, 67], "size": [0.5]})
    b = {"colour": [32, 79, -107.5]}
    return [
        plain(Episode("the red one", Scene.of([a, Percept("b", {**b, "size": [1.125]})]), "a")),
        plain(Episode("small", Scene.of([a, Percept("b", b)]), "b")),
    ]


def columns(change, text=CLEAN):
    rows = enumerate(line.split(",") for line in text.splitlines())
    return "".join(",".join(change(number, row)) + "\n" for number, row in rows)


GERMAN = CLEAN.replace(",", ";").replace(".", ",")
MERGED = CLEAN.replace("the red one,b", ",b").replace("small,b", ",b")
SAVINGS = {
    "clean": CLEAN,
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "blank rows": CLEAN.replace("\n", "\n\n,,,,,,\n"),
    "decimal commas": GERMAN,
    "separator hint": "sep=;\n" + GERMAN,
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": GERMAN.replace(";", "\t"),
    "quoted decimal commas": columns(lambda _, row: [f'"{c}"'.replace(".", ",") for c in row]),
    "title": 'Lessons of "Monday, by object,,\nEpisode,3\n\n' + CLEAN,
    "letter case": columns(lambda n, row: row if n else [cell.upper() for cell in row]),
    "spaces": CLEAN.replace(",", " , "),
    "merged": MERGED,
    "reversed columns": columns(lambda _, row: row[::-1]),
    "row numbers": columns(lambda n, row: [str(n or ""), *row]),
    "empty columns": columns(lambda _, row: ["", "", *row, "", ""]),
    "short row": CLEAN.replace(",\n", "\n"),
    "notes": columns(lambda n, row: [*row, *(["so so", "7"] if n else ["Notes", "#take"])]),
    "episode column": columns(lambda n, row: [["Episode", "1", "", "2", "2"][n], *row], MERGED),
    "numbered parts": CLEAN.replace("colour_l,colour_a,colour_b", "colour.0,colour[1],colour.2"),
    "bare parts": CLEAN.replace("colour_l,colour_a,colour_b", "L*,a*,b*"),
    "other headings": CLEAN.replace("utterance,object", "Text,Object ID").replace(
        "size", "Size (m)"
    ),
    "marks": CLEAN.replace(",1,", ",x,").replace(",0,", ",,"),
    "truths": CLEAN.replace(",1,", ",TRUE,").replace(",0,", ",FALSE,"),
    "ids": columns(lambda n, row: [*row[:2], ["referent", "a", "a", "", "B"][n], *row[3:]]),
    "spellings": CLEAN.replace("0.5", "50%").replace("-", "\u2212").replace(",\n", ",#N/A\n"),
    "joined": CLEAN.replace("small,a", CLEAN.partition("\n")[0] + "\nsmall,a"),
}


@pytest.mark.parametrize("name", SAVINGS)
def test_the_same_episodes_however_the_table_is_saved(read, name):
    assert [plain(episode) for episode in read(SAVINGS[name])] == expected()


def test_random_tables_give_back_their_episodes(read):
    rng = random.Random(0)
    for trial in range(40):
        taught = episodes(10, 10 * trial)
        delimiter, mark = rng.choice([",.", ";,", ";.", "\t.", "\t,"])
        merged, flags = rng.random() < 0.5, rng.random() < 0.5
        rows = [["text", "id", "referent", "shade", "size"]]
        for episode in taught:
            for row, name in enumerate(episode.scene.ids):
                values = [str(group[row, 0]) for group in episode.scene.groups.values()]
                pointing = int(name == episode.referent) if flags else episode.referent
                text = "" if merged and row else episode.text
                rows.append([text, name, pointing, *(v.replace(".", mark) for v in values)])
        stream = io.StringIO()
        csv.writer(stream, delimiter=delimiter).writerows(rows)
        if flags:
            assert list(map(plain, read(stream.getvalue()))) == list(map(plain, taught))
        else:  # 0 on every row may mean "object 0" or "not this one"
            with pytest.raises(GroundingError, match="referent_id"):
                read(stream.getvalue())
            named = stream.getvalue().replace("referent", "referent_id")
            assert list(map(plain, read(named))) == list(map(plain, taught))


@pytest.mark.parametrize(
    ("rows", "referents"),
    [
        ("a,0,1\n,1,\nb,0,2\n,2,", ["1", "2"]),
        ("a,0,1\n,1,\nb,0,x\n,2,", ["0", "0"]),
        ("a,0,0\n,1,0\nb,0,1\n,1,1", ["0", "1"]),
        ("a,0,0\n,1,0\nb,0,0\n,1,1", ["", "1"]),
        ("a,6,7.0\n,7,", ["7"]),
        ("a,1,1\n,2,", ["1"]),
    ],
)
def test_the_whole_table_tells_flags_from_ids(read, rows, referents):
    assert [episode.referent for episode in read(f"text,id,referent\n{rows}")] == referents


@pytest.mark.parametrize(
    ("table", "values"),
    [
        ("text;v\na;1.234\nb;0,5", [1234, 0.5]),
        ("text;v\na;1.234\nb;0.5", [1.234, 0.5]),
        ("text;v\na;1,234", [1.234]),
        ("text,v\na,1.234", [1.234]),
        ('text,v\na,"1,234"\nb,0.5', [1234, 0.5]),
        ('text,v\na,"1,234.5"\nb,1E+03', [1234.5, 1000]),
        ("text;v\na;1.234,5\nb;1\u202f234,5\nc;1,5E-02\nd;1 234", [1234.5, 1234.5, 0.015, 1234]),
        ("text;v;w\na;1.234;0,5\nb;0.5;0,5", [1.234, 0.5]),
    ],
)
def test_numbers_in_any_locale(read, table, values):
    assert [e.scene.groups["v"].item() for e in read(table)] == pytest.approx(values)


@pytest.mark.parametrize(
    ("headings", "groups"),
    [
        ("y,x,size", {"position": [2, 1], "size": [3]}),
        ("e10,e9,e 11", {"e": [2, 1, 3]}),
        ("max_speed,max_load,vitamin_c", {"max_speed": [1], "max_load": [2], "vitamin_c": [3]}),
        ("box height,box width,phase", {"box": [2, 1], "phase": [3]}),
        ("arm.wrist,arm.elbow,stamps.0", {"arm": [2, 1], "stamps": [3]}),
    ],
)
def test_columns_gather_into_groups(read, headings, groups):
    [episode] = read(f"text,{headings}\nred,1,2,3")
    assert {name: row.tolist() for name, [row] in episode.scene.groups.items()} == groups


def test_every_optional_column(read):
    table = (
        "scene,text,id,label,attention,speaker,time,heading (period 360),rgb\n"
        'A,,no,cup,25%,Roy,1970-01-01T00:01:00Z,90,"[1, 2, 3]"\n'
        'A,"two\nlines",12,,,,,,[4 5 6]\n'
        "B,nothing here,,,,,61.5,,\n"
    )
    groups = {"heading": [[90], [None]], "rgb": [[1, 2, 3], [4, 5, 6]]}
    scene = (("no", "12"), ("cup", ""), [0.25, 0], groups, {"heading": (360,)})
    assert [plain(episode) for episode in read(table)] == [
        ("two\nlines", "Roy", "", 60, *scene),
        ("nothing here", "", "", 61.5, (), (), [], {}, {}),
    ]


@pytest.mark.parametrize(
    ("table", "sizes"),
    [
        ("text,v\nred,1\nred,2", [1, 1]),
        ("text,v\nred,1\n,2\nred,3", [2, 1]),
        ("text,id\nred,a\nred,b\nred,a\nred,b", [2, 2]),
        ("text,id\nred,a\n,b\nred,c", [2, 1]),
        ("text,id,stamp\nred,a,1\nred,b,2", [1, 1]),
        ("text,referent,v\nred,1,1\nred,0,2\nblue,1,3", [2, 1]),
        ("id,referent,v\na,x,1\nb,,2\na,x,3", [2, 1]),
    ],
)
def test_where_episodes_end_without_an_episode_column(read, table, sizes):
    assert [len(episode.scene) for episode in read(table, needs_text=False)] == sizes


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("red,1\nblue,2", "no row of headings"),
        ("id,v\na,1", "line 1: no column is headed 'utterance'"),
        ("title\ntext,id,referant", "line 2: unknown column 'referant'; did you mean 'referent'"),
        ("text,colour_l,color_a,colour_b", "did you mean 'colour_a'"),
        ("text,utterance,v", "both give the text"),
        ("text,v,V", "the same heading"),
        ("text,v,v_x", "both a column and a group"),
        ("text,v\nred,0,5", "line 2: a cell has no heading"),
        ('text,v\n"two\nlines",1\nred,big', "line 4: in column 'v', 'big' is not a number"),
        ("text,v\nred,(5)", "line 2: in column 'v'"),
        ("text,v\nred,1_0", "not a number"),
        ('text,v\nred,"1,234"', "line 2: in column 'v', '1,234' may be a fraction or 1234"),
        ("text;v\nred;1.234", "may be a fraction or 1234"),
        ('text,v\nred,1\n"red,1\nblue,2', "line 3: the row is malformed"),
        ("text,v,time\nred,1,01/02/2027", "line 2: in column 'time'"),
        ("text,id,v\nred,a,1\nred,,2", "line 3: the row names no object"),
        ("text,id\nred,a\nred,b\nred,c\nred,b", "line 5: object 'b' comes twice"),
        ("episode,text\n1,a\n2,b\n1,a", "line 4: episode '1' was already given"),
        ("episode,text\n1,a\n1,b", "line 3: the text differs from that of line 2"),
        ("text,id,referent\nred,a,x\nred,b,x", "line 2: two objects"),
        ("text,id,referent\nred,a,a\nred,b,b", "two different referents"),
        ("text,id,referent\nred,0,1\nred,1,", "may be a flag or an object's id"),
    ],
)
def test_what_is_in_doubt_is_refused_with_its_line(read, table, message):
    with pytest.raises(GroundingError, match=re.escape(message)):
        read(table)


def test_the_episode_of_a_bad_row_is_not_given_in_part(tmp_path):
    (tmp_path / "t.csv").write_text("text,id,v\nred,a,1\nblue,a,1\nblue,b,0,5\n")
    given = []
    with pytest.raises(GroundingError, match="line 4"):
        given.extend(episode.text for episode in read_episodes(tmp_path / "t.csv"))
    assert given == ["red"]
