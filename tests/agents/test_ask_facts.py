"""What an answer is made of with no model, on notes as people keep them."""

from datetime import date, timedelta

import pytest
from organism.agents.faculties.ask.lines import excerpts
from organism.agents.faculties.ask.periods import period
from organism.agents.faculties.ask.question import read
from organism.agents.faculties.ask.ranking import Ranker
from organism.agents.faculties.ask.scope import scope

from organism.kernel.brain import Brain
from organism.workspace import Workspace

TODAY = date.today()
LAST_MONDAY = TODAY - timedelta(TODAY.weekday() + 7)
NOTES = {
    "Feeding policy.md": "---\nupdated: 2019-04-02\nstatus: outdated\n---\n"
    "The syrup ration for a colony is 9 litres. We buy fondant from Harlow.\n",
    "Meetings/2022-09-10 club.md": "- Ines: wants the syrup ration for a colony up to 12 litres\n"
    "- DECISION: syrup ration 4 litres per colony\n- turnout 31 members\n",
    "Robbery at the orchard.md": "# Robbery at the orchard\n\n## damage\n"
    "two frames lost. cost us about £85\n\n## followups\n- entrance reducers\n"
    "- warden: [[Odile]]\n",
    "Odile.md": "retired vet. based in Nantes\n#person\n",
    "Books/Hive Mind.md": "> Clipping the queen is always the kindest course.\n\n"
    "nonsense, ours was superseded within a month\n",
    "Foundation pays.md": "Wax foundation is the quickest way to straight comb.\n",
    "Foundation is a fad.md": "Wax foundation is not the quickest way to straight comb.\n",
    "jobs.md": "- [ ] move the nucleus to the meadow\n- [x] paint the stands\n"
    "- [ ] ~~sell the extractor~~\n",
    f"{LAST_MONDAY}.md": "- counted mites on the board #varroa\n\t- 14 in a day\n- haircut\n"
    "- see [[Robbery at the orchard]]\n- smoke calms them less in rain #til\n- [ ] order jars\n",
    "2020-03-05.md": "- first mites of the year #varroa\n",
    "Swarm Control.md": "Tags:\n- [[Bees]]\n---\n- keeps a colony from leaving\n"
    "- Demaree, 1884\n- cons\n    - heavy lifting\n    - weekly checks\n",
    "Dues.md": "~~The yearly subscription is 20 euros.~~\n\nThe yearly subscription is 35 euros.\n"
    "\n~~Children may handle frames.~~\n",
    "Hives.md": "|  | Cedar | Polystyrene |\n|-|-|-|\n| Lifespan | 40 years | 15 years |\n"
    "| Weight | 9 kg | 3 kg |\n\nA full kit needs:\n\n- a smoker\n- a veil\n",
    "Langstroth.md": "#kit\n- Lorenzo\n- ten frames\n- pros\n\t- parts everywhere\n"
    "- used in Canada, Chile\n- floor\n\t- mesh 3 mm\n\t- scrape floor in March\n- vs [[Warre]]\n",
    "Warre.md": "#kit\n- top bars only\n- boxes go underneath\n",
    "Pollen.md": "A forager carries 10<sup>6</sup> grains.\n\nNectar is $\\frac{4}{5}$ water.\n",
    "Mead.md": "title:: Mead\n\n- A ferment peaks at 24 degrees.\n"
    "  id:: 64f1c2aa-1111-4222-8333-944455556666\n  :LOGBOOK:\n  CLOCK: [2023-01-02]\n  :END:\n",
    "Ripe Honey.md": "- cure at 50% RH\n- $w = 1 - s/m$\n",
    "Wraps.md": "- felt wrap\n\t- thickness 12 mm\n- cork wrap\n\t- mice chew it\n",
    "Yards.md": "| | fence | shade |\n|-|-|-|\n| Quarry | wire | none |\n| Glebe | | oaks |\n",
    "Tubs.md": "- 15kg tub: 28 cm tall\n- 30 kg tub: 41 cm tall\n",
    "Wax melter.md": "keeper:: [[Odile]]\n\n- steam driven\n",
    "Show.md": "- TODO enter the candles\n  DEADLINE: <2031-08-02 Sat>\n",
    "What sets honey.md": "Cold firms it. How the two mix is described in [[Creamed honey]].\n",
    "Creamed honey.md": "Jars keep for a year (see [[What sets honey]]).\n\n"
    "Creamed honey sets when a spoonful of fine crystals is stirred in.\n",
    "Van.md": "The van takes 5W-30 oil.\n\nEDIT: that was the old van. This one wants 0W-20.\n",
    "Ants.md": "Oil the legs.\n\n## Bad advice\nCinnamon keeps ants off the crown board.\n",
    "Charter.md": "The club was chartered on 4 July 1976 by six growers.\n",
}


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    home = tmp_path_factory.mktemp("ask")
    for name, text in NOTES.items():
        (home / "notes" / name).parent.mkdir(parents=True, exist_ok=True)
        (home / "notes" / name).write_text(text, encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BRAIN_EMBEDDER", "none")
        patch.setenv("BRAIN_MODEL", "none")
        with Brain(Workspace(home / "workspace")) as brain:
            brain.start(brain.request("ingest", paths=[home / "notes"]))
            yield lambda question: brain.consult(brain.request("ask", question=question))


@pytest.mark.parametrize(
    ("question", "in_order", "never"),
    [
        (
            "What is the syrup ration for a colony?",
            ["2022-09-10", "4 litres", "older note differs", "2019-04-02", "outdated", "9 litres"],
            ["12 litres"],
        ),
        ("What oil does the van take?", ["5W-30", "old van", "0W-20"], []),
        ("What keeps ants off the crown board?", ["Bad advice", "Cinnamon"], []),
        ("What sets creamed honey?", ["fine crystals"], ["described in"]),
        ("What is the felt wrap thickness?", ["12 mm"], ["cork"]),
        ("What fence and shade has Glebe?", ["oaks"], ["wire"]),
        ("How tall is a 30kg tub?", ["41 cm"], []),
        ("Where is the keeper of the wax melter based?", ["keeper: Odile", "Nantes"], []),
        ("What are my open tasks?", ["enter the candles", "Deadline: 2031-08-02"], []),
        ("Where do we buy fondant?", ["marked outdated", "Harlow"], []),
        ("What was the turnout at the club?", ["31 members"], ["older"]),
        ("How much did the orchard robbery cost?", ["£85"], ["warden", "entrance"]),
        ("Is clipping the queen kindest?", ["Quotation: “Clipping", "Under it: nonsense"], []),
        ("What did I do on 5 March 2020?", ["first mites"], ["haircut"]),
        ("What did I write last week about varroa?", ["counted", "14 in"], ["haircut", "first"]),
        ("How many mites did I count last week?", ["14 in a day"], ["first mites"]),
        ("Show me my notes tagged #til.", ["smoke calms"], ["haircut"]),
        ("What are my open todos?", ["Open task: move", "Open task: order"], ["paint", "sell"]),
        ("Which notes link to the robbery?", [str(LAST_MONDAY), "see Robbery"], ["haircut"]),
        ("Where is the warden of the orchard follow-up based?", ["Odile", "Nantes"], []),
        ("Did we move the nucleus to the meadow?", ["Open task: move the nucleus"], []),
        ("Is wax foundation the quickest way to straight comb?", ["disagree", "is not the"], []),
        ("Is wax foundation the quickest way to straight comb?", ["pays (last", "is the"], []),
        ("What is swarm control?", ["keeps a colony", "- cons", "  - heavy"], ["Tags", "Bees"]),
        ("What are the drawbacks of swarm control?", ["cons", "weekly checks"], []),
        ("Who devised swarm control?", ["Demaree"], []),
        ("What is the yearly subscription?", ["35 euros"], ["20"]),
        ("What is the lifespan of polystyrene?", ["Lifespan", "Polystyrene: 15 years"], ["kg"]),
        ("What does a full kit need?", ["needs:", "a smoker", "a veil"], []),
        ("Where is the warden of the entrance reducers based?", ["Odile", "Nantes"], []),
        ("What are the advantages of a Langstroth?", ["pros", "parts everywhere"], ["mesh"]),
        ("What mesh goes in a Langstroth floor?", ["floor", "3 mm"], ["Canada"]),
        ("Which countries use the Langstroth?", ["Canada"], []),
        ("Who invented the Langstroth?", ["Lorenzo"], []),
        ("What is the difference between a Langstroth and a Warre?", ["top bars"], []),
        ("What is the difference between a Langstroth and a Warre?", ["ten frames"], []),
        ("How many grains does a forager carry?", ["10^6"], []),
        ("How much of nectar is water?", [r"$\frac{4}{5}$"], []),
        ("How hot does a mead ferment get?", ["24 degrees"], ["::", "CLOCK"]),
        ("What relative humidity does ripe honey need?", ["50% RH"], []),
        ("What is the equation for ripe honey?", ["$w = 1 - s/m$"], []),
        ("What happened on 4 July 1976?", ["chartered"], []),
    ],
)
def test_an_answer_is_the_lines_that_answer(ask, question, in_order, never):
    answer = rest = ask(question).answer
    for words in in_order:
        assert words in rest, answer
        rest = rest.partition(words)[2]
    assert not [words for words in never if words in answer], answer


@pytest.mark.parametrize(
    "question",
    [
        "May children handle frames?",
        "What is Odile's phone number?",
        "Is swarm control legal?",
        "Who sells the Langstroth?",
        "How do I varnish a Langstroth floor?",
        "What is the yearly subscription in Belgium?",
        "What did I do on 2020-03-06?",
        "Show my notes tagged #wax",
        "Which notes link to the moon?",
    ],
)
def test_it_declines_what_the_notes_do_not_answer(ask, question):
    opinion = ask(question)
    assert (opinion.found, opinion.passages) == (False, []), opinion.answer


@pytest.mark.parametrize(
    ("question", "covered", "answers"),
    [
        ("How is the frame wire tightened?", False, True),
        ("How is the fence wire tightened?", False, False),
        ("How is Miller's frame wire tightened?", True, False),
        ("what is fuse wire used for?", True, False),
        ("what is frame wire used for?", True, True),
    ],
)
def test_a_line_on_a_like_thing_is_no_answer(ask, question, covered, answers):
    text = "Frame wire is used under wax, and tightened by hand."
    passage = ask("Who devised swarm control?").passages[0].model_copy(update={"text": text})
    ranker = Ranker(read(question, "en"), [passage])
    (line,) = ranker.rank([*excerpts(passage, first=False)], lambda *_: None)
    assert ranker.answers(line, covered=covered) == answers


def test_marks_count_the_passages_in_the_order_that_they_are_cited(ask):
    opinion = ask("Where is the warden of the orchard follow-up based?")
    assert [p.source for p in opinion.passages] == ["Robbery at the orchard.md", "Odile.md"]
    assert "Odile [1]" in opinion.answer
    assert "Nantes [2]" in opinion.answer


@pytest.mark.parametrize(
    ("words", "since", "until"),
    [
        ("last week", "2024-02-26", "2024-03-03"),
        ("last month", "2024-02-01", "2024-02-29"),
        ("yesterday", "2024-03-05", "2024-03-05"),
        ("on Monday", "2024-03-04", "2024-03-04"),
        ("on 18 December", "2023-12-18", "2023-12-18"),
        ("in the last 3 days", "2024-03-03", "2024-03-06"),
        ("since 2024-01-10", "2024-01-10", "None"),
        ("between 1 Feb and 9 Feb", "2024-02-01", "2024-02-09"),
    ],
)
def test_the_days_that_a_question_names(words, since, until):
    days = period(f"What did I do {words}?", date(2024, 3, 6))
    assert (str(days.since), str(days.until)) == (since, until)


@pytest.mark.parametrize(
    "question",
    ["How do I sort my tasks?", "May I go?", "What is C# for?", "What was on 2024-02-31?"],
)
def test_a_question_about_tasks_or_with_no_real_date_is_not_filtered(question):
    assert scope(question, TODAY) is None


def test_the_figure_of_a_neighbour_is_not_given(ask):
    assert "12 mm" not in ask("What is the cork wrap thickness?").answer
    assert not ask("How tall is a 50kg tub?").found
