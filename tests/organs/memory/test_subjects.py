"""Which notes a subject is about, in a vault of fragments."""

import pytest

from organism.organs.memory.organ import MemoryOrgan
from organism.workspace import Workspace

VAULT = {
    "knots/Sheet bend.md": "## Use\n\nJoins two ropes of unequal size.\n\n"
    "## Method\n\nMake a bight in the thicker one, and tuck the thinner under itself.\n",
    "knots/Carrick bend.md": "A carrick bend joins hawsers. The carrick bend never jams. "
    "A carrick bend is bulkier than a sheet bend, and this bend is slower to tie.\n",
    "knots/Index.md": "- [[Sheet bend]]\n- [[Carrick bend]]\n- [[Rolling hitch]]\n",
    "Swarming.md": "Tags:\n- [[Bees]]\n---\n- old queen leaves w/ half the colony\n- signs\n"
    "    - queen cells on the comb's lower edge\n- prevent\n    - add a super early\n",
    "varroa.md": "---\naliases: [mite control]\n---\n- count the drop over 24h\n"
    "- oxalic acid in winter, when broodless\n",
    "luffing.md": "luffing / flogging / shivering\n\n- sail too close to wind → bear away\n",
    "Dijkstra.md": "- shortest path from one node\n- no negative edges\n- priority queue\n",
    "Binary search.md": "- halve a sorted array\n- log n steps\n- cf. a binary search tree\n",
    "202403011200 Cold brew.md": "- coarse grind, 16h in the fridge\n- dilute 1:2\n",
    "bio/L04 - Osmosis.md": "- water crosses a membrane towards the solute\n",
    "bio/week 5.md": "# Week 5\n\n## Glycolysis\n\n- glucose → 2 pyruvate\n- net 2 ATP\n\n"
    "## Krebs cycle\n\n- in the mitochondrial matrix\n- gives NADH\n",
    "TCP.md": "- reliable byte stream\n- handshake: SYN, SYN-ACK, ACK\n- congestion control\n"
    "\t- slow start doubles the window\n\t- loss halves it\n",
    "Plain Bayes.md": "- assumes that features are independent\n- cheap to train\n",
    "Daily/2025-04-02.md": "- bought a kayak paddle, rain all day\n"
    "- starter doubled in 5h at 26 C #sourdough\n- [ ] read up on tax returns\n",
    "Daily/2025-04-09.md": "- dentist\n- 75% hydration was too slack #sourdough\n",
    "Backup policy.md": "---\nstatus: outdated\n---\nBackups go to tape every Friday.\n",
    "Ops meeting.md": "---\ntags: [backup-policy]\ndate: 2025-05-01\n---\n"
    "- DECISION: nightly snapshots, kept 30 days\n",
    "Hive sync.md": "---\ntags: [hives]\n---\n- Jo: feed them less\n- DECISION: feed 2:1 syrup\n"
    "- paint the shed\n",
    "Hive feed rules.md": "---\nstatus: superseded\n---\nFeed 1:1 syrup all year.\n",
    "sails/Reefing drills.md": "Reef the sail before the wind rises. Lower the halyard first.\n",
    "Loft.md": "About half of the loft insulation is damp.\n",
    "Weather.md": "## Sea fog\n\nIt forms when warm air crosses a cold harbour.\n\n"
    "## Hail\n\nIt falls from tall clouds.\n",
    "Physics.md": "Friction wastes work.\n\nThe energy stored is:\n$$kx^2/2$$\n"
    "- spring constant: how stiff the coil is, in newtons a metre\n",
    "Rolling hitch.md": "",
    "Salary.md": "---\nprivate: true\n---\nThe salary review is in March.\n",
}


@pytest.fixture(scope="module")
def vault(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vault")
    for name, text in VAULT.items():
        (folder / "notes" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "notes" / name).write_text(text, encoding="utf-8")
    memory = MemoryOrgan(Workspace(folder / "home"), readonly=False)
    memory.ingest([folder / "notes"])
    yield memory
    memory.close()


def text_of(about):
    return "\n".join(passage.text for note in about.notes for passage in note.passages)


@pytest.mark.parametrize(
    ("subject", "source"),
    [
        ("sheet bend", "knots/Sheet bend.md"),
        ("Sheet Bends explained", "knots/Sheet bend.md"),
        ("[[Sheet bend]]", "knots/Sheet bend.md"),
        ("swarming", "Swarming.md"),
        ("swarmming", "Swarming.md"),
        ("preventing swarming", "Swarming.md"),
        ("why bees swarm", "Swarming.md"),
        ("mite control", "varroa.md"),
        ("varroa mites", "varroa.md"),
        ("flogging", "luffing.md"),
        ("shortest paths", "Dijkstra.md"),
        ("Dijkstra's algorithm", "Dijkstra.md"),
        ("cold brew", "202403011200 Cold brew.md"),
        ("osmosis", "bio/L04 - Osmosis.md"),
        ("sail reefing", "sails/Reefing drills.md"),
        ("loft insulation", "Loft.md"),
        ("the TCP protocol", "TCP.md"),
    ],
)
def test_a_note_on_the_subject_comes_alone_and_whole(vault, subject, source):
    assert [(note.source, note.whole) for note in vault.about(subject).notes] == [(source, True)]
    assert vault.search(subject, k=1).passages[0].source == source


@pytest.mark.parametrize(
    ("subject", "given", "withheld"),
    [
        ("glycolysis", ["pyruvate", "ATP"], "NADH"),
        ("congestion control", ["slow start", "halves"], "handshake"),
        ("sea fog in a harbour", ["warm air"], "clouds"),
        ("spring constant", ["stiff", "kx^2"], "Friction"),
        ("sourdough", ["starter", "hydration"], "dentist"),
    ],
)
def test_of_another_note_only_the_part_on_the_subject_comes(vault, subject, given, withheld):
    about = vault.about(subject)
    assert all(words in text_of(about) for words in given)
    assert withheld not in text_of(about)
    assert not any(note.whole for note in about.notes)


@pytest.mark.parametrize(
    ("subject", "nearest"),
    [
        ("kayak paddles", "Daily/2025-04-02.md"),
        ("tax returns", "Daily/2025-04-02.md"),
        ("binary search trees", "Binary search.md"),
        ("zeppelin bend", "knots/Carrick bend.md"),
        ("Kruskal's algorithm", None),
        ("reverse osmosis", "bio/L04 - Osmosis.md"),
        ("cold brew tea brands", "202403011200 Cold brew.md"),
        ("rolling hitch", "Rolling hitch.md"),
    ],
)
def test_a_mention_a_neighbour_or_an_empty_note_does_not_cover_it(vault, subject, nearest):
    about = vault.about(subject)
    assert about.notes == []
    assert nearest in about.nearest if nearest else not about.nearest


@pytest.mark.parametrize("subject", ["salary", "", "the", '"(*'])
def test_a_private_note_or_no_subject_gives_nothing(vault, subject):
    about = vault.about(subject)
    assert (about.notes, about.nearest) == ([], [])


@pytest.mark.parametrize(
    ("subject", "current", "outdated"),
    [
        ("backup policy", "Ops meeting", "Backup policy"),
        ("hive feed", "Hive sync", "Hive feed rules"),
    ],
)
def test_the_current_note_comes_before_an_outdated_one(vault, subject, current, outdated):
    notes = vault.about(subject).notes
    assert [(note.title, note.outdated) for note in notes] == [(current, False), (outdated, True)]


def test_the_note_that_is_named_beats_a_neighbour_that_has_every_word(vault):
    assert [note.title for note in vault.about("how to tie a sheet bend").notes] == ["Sheet bend"]


def test_two_subjects_each_bring_their_note(vault):
    notes = vault.about("sheet bend vs carrick bend").notes
    assert [note.title for note in notes] == ["Sheet bend", "Carrick bend"]


def test_a_topic_narrows_the_choice(vault):
    assert vault.about("osmosis", topic="bio").notes
    assert not vault.about("osmosis", topic="knots").notes


def test_no_neighbour_stands_in_for_a_note_that_has_changed(memory, notes, save):
    for name in ("knots/Sheet bend.md", "knots/Carrick bend.md"):
        save(name, VAULT[name])
    memory.ingest([notes])
    save("knots/Sheet bend.md", "Doubled, it holds in slippery rope.\n")
    about = memory.about("sheet bend")
    assert about.notes == []
    assert "brain ingest" in about.notice
    memory.ingest()
    assert "slippery" in text_of(memory.about("sheet bend"))
