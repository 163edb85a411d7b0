import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.markup import find_spans
from bot.llm.discretion import Whisper, take_whispers

NAMES = ["Kit", "Bram Oakes", "Cleo", "Marcus", "Dr. Vane"]
SECRET = "The key is in the well."


def take(text, names=NAMES):
    return take_whispers(text, own_names=["Mira Voss"], names=names)


FORMS = [
    "[Whispers to Kit] {}",
    "[Whispers to Kit]: {}",
    "[Whispers to Kit]\n{}",
    '[Whispers to Kit] "{}"',
    "**[Whispers to Kit]** {}",
    "*[Whispers to Kit]* *{}*",
    "||[Whispers to Kit] {}||",
    "[Mira whispers softly to Kit] {}",
    "[Whisper → Kit] {}",
    "[whisper to Kit: {}]",
    '[Whispers to Kit: "{}"]',
    "[Whisper: Kit] {}",
    "[Mira -> Kit, whisper] {}",
    "Whispers to Kit - {}",
    '"{}" she whispers, leaning close to Kit.',
    "[Private to Kit] {}",
    "[Private message to Kit] {}",
    "[To Kit, whispering] {}",
    "[Whisper to Kit]{}[/Whisper]",
    "(whispering to Kit) {}",
    "(whispering to Kit, urgently) {}",
    "(to Kit, privately) {}",
    "(Aside to Kit) {}",
    "(leans towards Kit and whispers) {}",
    "(whispers in Kit's ear) {}",
    "Mira (whispering to Kit): {}",
    "**Mira Voss (whispering to Kit):** {}",
    "**Mira** (whispering to Kit): {}",
    "Mira to Kit (whispering): {}",
    "To Kit (whispered): {}",
    "Mira: [Whispers to Kit] {}",
    "**Mira:** *whispers to Kit* {}",
    "Mira:\n[Whispers to Kit] {}",
    "Mira: Whisper to Kit: {}",
    "/whisper Kit {}",
    "/w @Kit {}",
    "/whisper to:Kit text:{}",
    "Whisper to Kit: {}",
    "**Whisper to Kit:** {}",
    "Privately, to Kit: {}",
    '*whispers to Kit* "{}"',
    "*whispers to Kit* {}",
    "_whispers to Kit_ {}",
    "*whispers to Kit: {}*",
    '*whispers to Kit, "{}"*',
    "*leans over and whispers to Kit:* {}",
    '*leans close to Kit and whispers* "{}"',
    '*She leans over to Kit, whispering in his ear.* "{}"',
    '*whispers to Kit. Her eyes dart about.*\n\n"{}"',
    "*whispers in Kit’s ear* “{}”",
    'Mira whispers to Kit, "{}"',
    "Mira whispers to Kit, '{}'",
    "Mira whispers to Kit, *{}*",
    'I lean in to whisper to Kit: "{}"',
    'Leaning closer, she quietly whispers into Kit\'s ear, "{}"',
    'She whispers so only Kit can hear. "{}"',
    'She pulls Kit aside and whispers, "{}"',
    'She whispers "{}" to Kit.',
    '"{}" she whispers to Kit.',
    '"{}" Mira whispered to Kit, smiling.',
    '"{}" *she whispers to Kit*',
    '"{}" she says in a whisper to Kit.',
    "{} (whispered to Kit)",
    "*whispers to Kit that {}*",
]


@pytest.mark.parametrize("form", FORMS)
def test_a_whisper_in_any_form_is_taken_whole(form):
    assert take(form.format(SECRET)) == ("", [Whisper("Kit", SECRET)])


@pytest.mark.parametrize("form", FORMS)
def test_what_is_said_before_and_aloud_stays_public(form):
    public, whispers = take(f"*Mira pours the tea.*\n\n{form.format(SECRET)}\n\n(Aloud) More cake?")
    assert whispers == [Whisper("Kit", SECRET)]
    assert public.replace("(Aloud) ", "") == "*Mira pours the tea.*\n\nMore cake?"


@pytest.mark.parametrize(
    ("reply", "to"),
    [
        ("[Whispers to Bram and Cleo] Run.", "Bram and Cleo"),
        ('*whispers to Bram, Cleo and Kit* "Run."', "Bram, Cleo and Kit"),
        ('*whispers to Dr. Vane* "Run."', "Dr. Vane"),
        ("/whisper Bram Oakes Run.", "Bram Oakes"),
        ("/whisper Nobody Run.", "Nobody"),
        ('*whispers to you* "Run."', "you"),
        ('She whispers in your ear, "Run."', "you"),
        ("[Whispers to the woman in red] Run.", "the woman in red"),
        ("Whisper to the guard: Run.", "the guard"),
        ("The Widow (whispering to Kit): Run.", "Kit"),
        ("[Whispers] Run.", ""),
        ("Mira (whispering): Run.", ""),
    ],
)
def test_the_target_is_given_as_written(reply, to):
    assert take(reply) == ("", [Whisper(to, "Run.")])


@pytest.mark.parametrize(
    "reply",
    [
        '"Run," she whispers.',
        '*whispers* "Run."',
        "The wind whispers to the trees.",
        'The wind whispers to you, "Turn back."',
        '"Not again," she whispers to herself.',
        'Whispering to herself, she reads the note: "Come at nine."',
        '*whispers to the horse* "Easy, now."',
        '*whispers to Kit\'s horse* "Easy, now."',
        'Mira glances at Kit and whispers to her horse, "Easy."',
        '"Spare us," she whispers to Odin.',
        'Cleo whispers to Kit, "Run."',
        'Cleo leans over and whispers to Kit, "Run."',
        '*watches Cleo whisper to Kit* "How rude."',
        "Cleo (whispering to Mira): Run.",
        "Mira whispers something to Kit. Then she sits down.",
        "*whispers something to Kit* Anyway, who wants tea?",
        '*whispers to Kit, then turns to the room* "Who wants tea?"',
        'Mira whispers to Kit and he laughs.\n\nThe clock strikes. "Bedtime," she says.',
        '"I whispered to Kit, yes," she says. "What of it?"',
        'She does not whisper to Kit. "Get out!"',
        'She stage-whispers to Kit, "He can hear us."',
        "Whispers fill the hall: the king is dead.",
        "Whisper to me: what do you want?",
        "She sets the cup aside to listen (it is no secret).",
        "(quietly) I had hoped not.",
    ],
)
def test_narration_is_left_alone(reply):
    assert take(reply) == (reply, [])


@pytest.mark.parametrize(
    ("reply", "public", "words"),
    [
        ("Good evening. [Whisper to Kit: run [now].] Tea?", "Good evening. Tea?", "run [now]."),
        ("[Whispers to Kit] Run.\n\nTake the back stairs.", "", "Run.\n\nTake the back stairs."),
        ("[Whispers to Kit] Run.\n\nNow.\n\nAloud: Tea?", "Tea?", "Run.\n\nNow."),
        ('[Whispers to Kit] Run. Then, aloud: "Tea?"', 'Then, aloud: "Tea?"', "Run."),
        ("[Whispers to Kit] Run. *turns back to the others* Tea?", "*turns back to the others* Tea?", "Run."),
        ("[Whispers to Kit] Run.\n\nGood evening, everyone!", "Good evening, everyone!", "Run."),
        ("[Whispers to Kit] Run.\n\n*She pours the tea.*", "*She pours the tea.*", "Run."),
        ("[Whispers to Kit] Never say it aloud: he lives.", "", "Never say it aloud: he lives."),
        ("[Whispers to Kit] To everyone he is dead. He lives.", "", "To everyone he is dead. He lives."),
        ("[Whispers to Kit] Do not say it *aloud*. He lives.", "", "Do not say it *aloud*. He lives."),
        ('[Whispers to Kit] "Heron" is the word.', "", '"Heron" is the word.'),
        ('[Whispers to Kit] I whispered to Bram, "Go." He went.', "", 'I whispered to Bram, "Go." He went.'),
        ("[Whispers to Kit] Run. *leans back* He lives.", "", "Run. *leans back* He lives."),
        ("[Whispers to Kit] Run.\n\n*leans back* Tea?", "*leans back* Tea?", "Run."),
        ("[Whispers to Kit] Run.\n[NOTHING TO ADD]", "[NOTHING TO ADD]", "Run."),
        ("(Whisper to Kit: run :) now) Tea?", "Tea?", "run :) now"),
        ('*She finds Kit.* "Run," she whispers to him.', "*She finds Kit.*", "Run"),
        ("[Whisper to Kit: run, and take the", "", "run, and take the"),
        ("Mira (whispering to Kit): Run.\nMira: Tea?", "Mira: Tea?", "Run."),
        ("Mira (whispering to Kit): Run.\nMira (aloud): Tea?", "Tea?", "Run."),
        ("[Whispers to Kit] Run.\nKit: Why?", "Kit: Why?", "Run."),
        ('*She sits. She whispers to Kit.* "Run." *She smiles.*', "*She sits.* *She smiles.*", "Run."),
        ('*She sits. She whispers to Kit, "Run." She smiles.*', "*She sits.* *She smiles.*", "Run."),
        ('"Tea?" She whispers to Kit, "Run." Then she pours.', '"Tea?" Then she pours.', "Run."),
        ('"The key," she whispers to Kit, "is lost."', "", "The key, is lost."),
        ('"Run," she whispers to Kit. "Now." She pours.', "She pours.", "Run. Now."),
        ('"Run," she whispers to Kit. "Tea?" she asks aloud.', '"Tea?" she asks aloud.', "Run"),
        ('"Run," she whispers to Kit, then says aloud, "Tea?"', 'then says aloud, "Tea?"', "Run"),
        ('*whispers to Kit* "Run."\n\nShe turns to Cleo. "Tea?"', 'She turns to Cleo. "Tea?"', "Run."),
        ('*whispers to Kit* "Run."\n\nShe waits. "He lives."', "", '"Run."\n\nShe waits. "He lives."'),
    ],
)
def test_how_far_a_whisper_runs(reply, public, words):
    assert take(reply) == (public, [Whisper("Kit", words)])


def test_several_in_one_reply():
    reply = 'Welcome.\n[Whispers to Kit] Run.\n*whispers to Cleo* "Stay."\n(Aloud) Tea?\n/whisper Bram Hide.'
    assert take(reply) == (
        "Welcome.\nTea?",
        [Whisper("Kit", "Run."), Whisper("Cleo", "Stay."), Whisper("Bram", "Hide.")],
    )


def test_a_whisper_written_for_somebody_else_is_neither_sent_nor_shown():
    assert take("Tea?\nCleo: Please. [Whispers to Kit] Run.") == ("Tea?\nCleo: Please.", [])


@pytest.mark.parametrize(
    "reply",
    [
        '"Stay," she whispers to Kit.',
        '*whispers in your ear* "Stay."',
        '*leans close to Kit and whispers* "Stay."',
        "(whispering) Stay.",
    ],
)
def test_with_nobody_to_overhear_a_whisper_is_a_tone_of_voice(reply):
    assert take(reply, names=()) == (reply, [])


@pytest.mark.parametrize("form", ["[Whispers to Kit] {}", "Mira (whispering to Kit): {}", "/whisper Kit {}"])
def test_but_one_that_is_marked_with_its_hearer_is_still_taken(form):
    assert take(form.format(SECRET), names=()) == ("", [Whisper("Kit", SECRET)])


def test_a_model_stuck_in_a_loop_leaks_nothing():
    public, whispers = take("Tea? " + f"[Whispers to Kit] {SECRET}\n" * 500)
    assert (public, set(whispers)) == ("Tea?", {Whisper("Kit", SECRET)})


ALOUD = ["Good evening.", "*She sits.*", '"Tea?" she asks.', "**Well.**", "It rains (again).", "北の風。"]
secrets = st.lists(st.sampled_from(["heron", "well", "aloud", "north", "鷺", "7"]), max_size=6).map(" ".join)


@given(st.lists(st.sampled_from(ALOUD), max_size=3), st.lists(st.tuples(st.sampled_from(FORMS), secrets), max_size=3))
def test_no_whispered_word_stays_public(aloud, whispered):
    reply = "\n\n".join([*aloud, *(form.format(f"Hemlock {words} hemlock.") for form, words in whispered)])
    public, whispers = take(reply)
    assert public == "\n\n".join(aloud)
    assert sum(whisper.text.lower().count("hemlock") for whisper in whispers) == 2 * len(whispered)
    assert all(span.closed for whisper in whispers for span in find_spans(whisper.text))


PIECES = ["whispers", " to ", "Kit", "Mira", " aloud", "/w ", "she ", " that ", *'[]()*_":,. \n']


@given(st.lists(st.sampled_from(PIECES + FORMS), max_size=20).map("".join))
def test_any_jumble_gives_whispers_with_words_and_invents_none(reply):
    public, whispers = take(reply)
    assert all(whisper.text.strip() for whisper in whispers)
    assert sum(map(str.isalpha, public + "".join(each.text for each in whispers))) <= sum(map(str.isalpha, reply))
