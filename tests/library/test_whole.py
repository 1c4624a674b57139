import dataclasses

import pytest

from mcmemnet.core.document import Block, Document
from mcmemnet.core.question import Question
from mcmemnet.library import echoes, guesses, wanted
from mcmemnet.library.cells.choice import Cells
from mcmemnet.search.passages import Passage
from tests.library import fake

_LIST = "All guests must bring:\n\na towel\n\n«a cap»\n\ntwo pens\n\nThe pool is deep."


def _mended(question, marked):
    """What becomes of a guess at the words between « and »."""
    text = marked.replace("«", "").replace("»", "")
    document = Document("a", tuple(map(Block, text.split("\n\n"))))
    passage, span = Passage("a", None, (), 0, text), (marked.index("«"), marked.index("»") - 1, 1)
    made = guesses.by_label(question, passage) or guesses.mended(
        question, passage, [span], Cells(question, []), lambda: document
    )
    return "" if made.refuted else made.sources[0][0].text


@pytest.mark.parametrize(
    ("question", "marked", "expected"),
    [
        ("What is the rent?", "1. The rent is «£8,200.\n\n2». Pets may stay.", "£8,200"),
        ("What is the rent?", "4.1 The rent is «£8,200. 4.2» Pets may stay.", "£8,200"),
        ("What was paid?", "Paid «£4.10\n\nCash» £5.00", "£4.10"),
        ("What was paid?", "It was «ten gold\ncoins» in all.", "ten gold\ncoins"),
        ("When is it due?", "It is due on «4 May» 2031.", "4 May 2031"),
        ("In what year is it due?", "It is due on 4 May «2031».", "2031"),
        ("What was the result?", "It was («82») million.", "(82) million"),
        ("What was the result?", "It was («1,204)» at last.", "(1,204)"),
        ("How many came?", "All but «two» came.", "All but two"),
        ("What did it cost?", "It cost less than «£40» in all.", "less than £40"),
        ("How much notice is due?", "Give not less than «30 days» of it.", "30 days"),
        ("What did the roof cost?", "It was first estimated at «£900».", ""),
        ("What was the roof's estimate?", "It was first estimated at «£900».", "£900"),
        ("What kit is needed?", "Please bring these:\n\n«a cap»\n\ntwo pens", "a cap\n\ntwo pens"),
        (
            "What is Ivo Kask's phone number?",
            "«Hi».\n\nIvo Kask\nMiller\n01632 960 123",
            "01632 960 123",
        ),
        ("Tarn Mill postcode", "Tarn Mill\n\n«Kiln Road, Hull» HU1 2AB.", "HU1 2AB"),
        ("Who came?", "All but «Ivo» left.", "Ivo"),
        (
            "How long is a renewal?",
            "It renews for «two years at a time unless either side objects 30 days before».",
            "two years",
        ),
        ("Where is the fair?", "It was going to be at «Tarn Hall», but isn't.", ""),
        ("Where was the fair to be?", "It was going to be at «Tarn Hall».", "Tarn Hall"),
        ("Who is the new warden?", "Our warden, «Ivo Kask», retires in May.", ""),
        ("Who is the warden?", "Our warden, «Ivo Kask», retires in May.", "Ivo Kask"),
        ("What is the new fee?", "The fee rises from «£1,050 to £1,200».", "£1,200"),
        ("Who is our contact?", "«Mill» form\n\nContact name: Ivo Kask", "Ivo Kask"),
        ("What must guests bring?", _LIST, "a towel\n\na cap\n\ntwo pens"),
        ("Which cap must guests bring?", _LIST.replace("a cap", "a red cap"), "a red cap"),
        ("What is sold there?", _LIST, "a cap"),
        (
            "What must guests bring?",
            "Guests must bring:\n(a) «oars»;\n(b) tea.",
            "(a) oars;\n(b) tea",
        ),
        ("When is the fair?", "From: Ivo\n\nTo: Bo\n\nDate: «3 May 2031»\n\nSee you there.", ""),
        ("When did Ivo write?", "From: Ivo\n\nTo: Bo\n\nDate: «3 May 2031»", "3 May 2031"),
        ("When is the fair?", "On «3 May 2031», Ivo wrote:\n\nSee you there.", ""),
        ("What are we allergic to?", "«Pupil»: Ivo\n\nAllergies: figs, rye", "figs, rye"),
        ("How many came?", "In all five («5») came.", "5"),
        ("Where do I write?", "Write to «ivo.kask»@mill.example now.", "ivo.kask@mill.example"),
        ("Where is it?", "It is at «9 Kiln Road», Leeds LS1 4AB.", "9 Kiln Road, Leeds LS1 4AB"),
        ("Who sold it?", "It was sold by Ivo «Kask».", "Ivo Kask"),
        (
            "Why is it shut?",
            "For «the roof lets in rain» at night, they say.",
            "the roof lets in rain at night",
        ),
        ("Who sold it?", "Yesterday «Ivo» sold it.", "Ivo"),
        ("How is it sent?", "By: van (ticked; not ticked: «post», air)", "van"),
        ("How is it sent?", "By: «van (ticked»; not ticked: post)", "van"),
        ("Is it sent by van?", "By: «van» (ticked; not ticked: post)", "By: van"),
        ("Does it go by post?", "By: «van» (ticked; not ticked: post)", "By: van"),
        ("Is there any cover?", "«Cover»: (not ticked: fire, flood)", ""),
        ("Who checked the claim?", "Claim of «Ivo»\n\nChecked by: _____ Date: _____", ""),
        ("Who checked the claim?", "Claim of «Ivo»\n\nChecked by:\n\nPaid on:", ""),
        ("Who checked the claim?", "Claim\n\nChecked by:\n\n«Ivo»", "Ivo"),
        ("Who checked the claim?", "«Ivo» checked the claim.\n\nChecked by: _____", "Ivo"),
        ("How much was paid?", "Sum: «£4»\n\nPaid on:", "£4"),
        ("How much fee was paid?", "Crew | «6»\n\nFee paid\n\nHull: oak", ""),
        ("Who is the next of kin?", "Crew | 6\n\nNext of kin\n\nName | «Ivo»", "Ivo"),
        ("Who sold it?", "Sold by «___Ivo___» today.", "Ivo"),
        ("How is it sent?", "Not ticked: «post», air", ""),
        ("What is he allergic to?", "He is not allergic to «nuts».", ""),
        ("What is he not allergic to?", "He is not allergic to «nuts».", "nuts"),
        ("What is allowed?", "«Dogs» are not allowed.", ""),
        ("When may it be paid?", "It may not be paid before «noon».", "noon"),
        ("What is the fee?", "We talked of the «fee» today.", ""),
        ("Is it oak or elm?", "It is «elm».", "elm"),
        ("What is the notice period?", "«7. Notice Period»\n\nTwo weeks. Ask us.", "Two weeks"),
        ("When do we open?", 'We open on «the Day».\n\n"Day" means 4 May 2031.', "4 May 2031"),
        (
            "When do we open?",
            'It is 4 May 2031 (the "Day").\n\nWe open on «the Day».',
            "4 May 2031",
        ),
        ("Who is the payee?", "Payer: «Ivo»\n\nPayee: Mara", "Mara"),
        ("What is step 2?", "1. «Stop» it.\n\n2. Drain it.", "Drain it"),
        ("What is sold?", "We sell «rye», oat flakes and hay. Ask.", "rye, oat flakes and hay"),
        ("What is sold?", "We sell «rye», and the mill is shut.", "rye"),
        ("What is the main crop?", "We grow «rye», oats and hay.", "rye"),
        ("May I camp?", "Hi. Tents are not «allowed» here. Bye.", "Tents are not allowed here"),
        ("Do you mend kites?", "We do not mend kites. «Dogs» may come.", "We do not mend kites"),
        ("Can you tell me who sold it?", "It was sold by «Ivo» today.", "Ivo"),
        ("When is it?", "It was moved from «4 May to 9 May».", "9 May"),
        ("Which court?", "It goes to «Leeds, regardless of the sum».", "Leeds"),
        ("Which bank?", "«Pay it in cash, on any day, at the Bank of Ayr».", "Bank of Ayr"),
        ("What is the fee?", "It is set out in «Schedule 2».", ""),
        ("Which schedule has the fee?", "It is set out in «Schedule 2».", "Schedule 2"),
        ("What is the fee?", "It is «______».", ""),
        ("Who pays?", "It ends. «J. Kask». They are few.", "J. Kask"),
        ("What is owed?", "It ends. «4.2 Other Matters». They are few.", ""),
        ("How long is it?", "«The loan runs, as was agreed, for six weeks».", "six weeks"),
        ("What is its web address?", "Mail «a@b.example» or see www.b.example.", "www.b.example"),
        ("Where is it sent?", "Mail a@b.example or see «www.b.example».", "a@b.example"),
    ],
)
def test_an_answer_is_whole_or_none(question, marked, expected):
    assert _mended(question, marked) == expected


@pytest.mark.parametrize(
    ("question", "wrong", "right"),
    [
        ("What is the start date?", "the tenant", "4 May"),
        ("How long is the lease?", "4 May 2031", "until 4 May 2031"),
        ("Which bank is used?", "any bank", "a savings bank"),
        ("What is Ivo's e-mail address?", "www.b.example", "a@b.example"),
    ],
)
def test_an_answer_of_another_kind_is_told(question, wrong, right):
    assert wanted.is_of_another_kind(question, wrong)
    assert not wanted.is_of_another_kind(question, right)


def test_a_heading_is_blanked_out_and_the_passage_read_again():
    class Hasty(fake.Reader):
        def _answer(self, question):
            read = super()._answer(question)
            is_drawn = question.passage.startswith("Notice")
            return dataclasses.replace(read, guesses=((0, 13, 0.9),)) if is_drawn else read

    asked = Question(passage="Notice Period. Give «a week».", question="What notice period?")
    (read,) = echoes.read_past(Hasty(), [asked])
    assert (read.question, asked.passage[slice(*read.guesses[0][:2])]) == (asked, "a week")
