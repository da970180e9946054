import base64
import json
import os
import random
import re
import shutil
import subprocess
from html import unescape

import numpy as np
import pytest

from grounding_nodes.episode import Episode, Percept, Scene
from grounding_nodes.lexicon.evidence import Evidence
from grounding_nodes.lexicon.fitting import fit
from grounding_nodes.report import pictures
from grounding_nodes.report.page import render
from test import toys

HOSTILE = "</script><img src=x onerror=alert(1)><!-- $style \0\ud800"
BROWSER = shutil.which("chromium") or shutil.which("google-chrome")


def lessons(count):
    """ "late" is first used half way through; there are 150 words that mean nothing."""
    rng = random.Random(0)
    for number in range(count):
        colour = rng.choice(list(toys.COLOURS))
        size, x, y, odd, kind = *(rng.random() for _ in range(4)), rng.randrange(5)
        groups = {
            "colour": [value + rng.gauss(0, 4) for value in toys.COLOURS[colour]],
            "size": [size],
            "position": [x, y],
            "shape": [float(kind == axis) for axis in range(5)],
            HOSTILE: [odd],
            "constant": [1.0],
        }
        fits = {"big": size > 0.7, "top": y < 0.3, "cross": kind == 3, "odd": odd > 0.7}
        fits["late"] = size < 0.3 and number >= count / 2
        text = " ".join([colour, f"w{rng.randrange(150)}", *filter(fits.get, fits)])
        yield Episode(", ".join(text.split()), Scene.of([Percept("a", groups)]), "a")


def page_of(episodes):
    evidence = Evidence()
    for episode in episodes:
        evidence.add(episode, lambda _: None)
    snapshot = evidence.snapshot()
    return render(snapshot, fit(snapshot))


def data_of(page):
    return json.loads(re.search('type="application/json">(.*?)</script>', page)[1])


def shares(packed):
    return np.frombuffer(base64.b64decode(packed), np.uint8) / 255


@pytest.fixture(scope="module")
def page():
    return page_of(lessons(500))


@pytest.fixture(scope="module")
def meanings(page):
    return {meaning["word"]: meaning for meaning in data_of(page)["meanings"]}


def test_the_page_needs_nothing_else_and_names_stay_text(page):
    assert not re.search(r"<link|<img|src=\"|url\(|@import", page)
    assert page.count("</script>") == 2
    assert HOSTILE.replace("\ud800", "?") in data_of(page)["groups"]
    page.encode()


def test_a_curve_follows_the_meaning_and_carries_its_evidence(meanings):
    picture = meanings["big"]["picture"]
    field = shares(picture["field"])
    assert field[:32].max() < 0.2 and field[-12:].min() > 0.8
    assert shares(picture["heard"]).min() > 0.65


def test_a_heat_map_of_an_image_has_its_top_at_the_top(meanings):
    picture = meanings["top"]["picture"]
    rows = shares(picture["field"]).reshape(pictures.HEAT_CELLS, -1)
    assert rows[:5].mean() > 0.8 and rows[14:].mean() < 0.1
    assert shares(picture["heard"])[1::2].min() > 0.65


def test_a_colour_word_shows_its_colours(page, meanings):
    tiles = shares(dict(data_of(page)["backdrops"])["colour"]["seen"]).reshape(-1, 3)
    for channel, word in enumerate(("red", "green", "blue")):
        picture = meanings[word]["picture"]
        assert set(tiles[shares(picture["field"]) > 0.5].argmax(axis=1)) == {channel}
        assert set(shares(picture["heard"]).reshape(-1, 3).argmax(axis=1)) == {channel}


def test_a_wide_group_is_shown_along_what_tells_the_word(meanings):
    picture = meanings["cross"]["picture"]
    assert picture["along"] == 4
    assert shares(picture["field"])[0] < 0.1 < 0.9 < shares(picture["field"])[-1]


def test_the_observed_information_lies_beyond_chance(meanings):
    for meaning in meanings.values():
        low, high = meaning["chance"]["decades"]
        bars = shares(meaning["chance"]["bars"])
        peak = low + (high - low) * bars.argmax() / len(bars)
        assert peak < np.log10(meaning["bits"]) < high


def test_the_vocabulary_grows_as_it_was_taught(page, meanings):
    data = data_of(page)
    assert meanings["red"]["groundedBy"] < 250 < meanings["late"]["groundedBy"]
    assert data["wordsGrounded"][-1] == [500, len(meanings)]
    assert data["wordsHeard"][-1] == [500, sum(" " not in word for word, *_ in data["words"])]


@pytest.mark.parametrize(
    ("group", "values", "rgb"),
    [
        ("colour", [53.2, 80.1, 67.2], [1, 0, 0]),
        ("color", [0.0, 0.5, 1.0], [0, 0.5, 1]),
        ("mean_rgb", [51.0, 0, 102], [0.2, 0, 0.4]),
        ("colour", [255.0, 0, 51], [1, 0, 0.2]),
    ],
)
def test_colours_are_read_in_their_own_space(group, values, rgb):
    picture = pictures.picture_for(group, np.array([values]))
    assert shares(picture.backdrop["seen"])[:3] == pytest.approx(rgb, abs=0.02)


@pytest.mark.parametrize("width", [1, 2, 3, 40])
def test_constant_values_and_no_evidence_can_be_drawn(width):
    picture = pictures.picture_for("label", np.full((5, width), 1e30))
    drawing = picture.draw(lambda values: np.full(len(values), 0.2), np.zeros((0, width)))
    assert picture.backdrop["kind"] != "palette"
    assert shares(drawing["field"]) == pytest.approx(0.2)


def in_browser(tmp_path, page, script=""):
    """The page's body once it has run. A script of ours needs the page's policy lifted."""
    if not BROWSER:
        pytest.skip("Chromium is not installed")
    if script:
        page = re.sub("<meta http-equiv.*", "", page) + f"<script>{script}</script>"
    (tmp_path / "page.html").write_text(page, encoding="utf-8")
    flags = "headless disable-gpu no-first-run disable-background-networking dump-dom"
    command = [BROWSER, *(f"--{flag}" for flag in flags.split()), "--enable-logging=stderr"]
    command += ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={tmp_path / 'profile'}"]
    command += ["--no-sandbox"] * (os.geteuid() == 0)
    run = subprocess.run(
        [*command, (tmp_path / "page.html").as_uri()], capture_output=True, timeout=120
    )
    assert run.returncode == 0, run.stderr.decode()
    assert b":CONSOLE" not in run.stderr
    return re.search("<body>(.*?)<script id", run.stdout.decode(errors="replace"), re.DOTALL)[1]


def test_a_browser_draws_every_meaning_and_a_first_page_of_words(tmp_path, page, meanings):
    body = in_browser(tmp_path, page)
    assert body.count("<article>") == len(meanings)
    assert body.count('scope="row"') == 100
    assert "NaN" not in body and "undefined" not in body
    assert "&lt;/script&gt;&lt;img" in body


def test_a_browser_filters_pages_and_explains(tmp_path, page):
    script = """
        const count = (selector) => document.querySelectorAll(selector).length, seen = [];
        byId("more-rows").click();
        seen.push(count("#map tr"));
        byId("groups").children[1].click();
        seen.push(count("article"));
        byId("search").value = " RED";
        byId("search").dispatchEvent(new Event("input"));
        document.querySelector("td.grounded").dispatchEvent(new Event("pointerenter"));
        seen.push(count("article"), byId("why").textContent.split(":")[0]);
        document.querySelector("h1").textContent = JSON.stringify(seen);
    """
    seen = json.loads(unescape(re.search("<h1>(.*)</h1>", in_browser(tmp_path, page, script))[1]))
    assert seen == [len(data_of(page)["words"]), 3, 1, "red in colour"]


def test_a_browser_says_what_to_do_when_little_is_known(tmp_path):
    assert '<p id="empty" class="notice">' in in_browser(tmp_path, page_of([]))
    assert "No word is grounded yet" in in_browser(tmp_path, page_of(lessons(2)))
